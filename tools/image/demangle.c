// SPDX-License-Identifier: MIT
#include <libiberty/demangle.h>

#include "image.h"

char *symbol_demangle(const char *name, bool parameters)
{
	g_autofree char *rust = rust_demangle(name, 0);
	g_autofree char *base = g_strndup(name, strcspn(name, ".@"));
	g_autofree char *cxx = cplus_demangle_v3(base, DMGL_ANSI | (parameters ? DMGL_PARAMS : 0));

	/* A suffix such as ".cold" tells a part or a clone from its function. */
	if (!rust && cxx)
		return g_strconcat(cxx, name + strlen(base), NULL);
	return g_strdup(rust ? rust : name);
}
