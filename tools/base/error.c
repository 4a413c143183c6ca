// SPDX-License-Identifier: MIT
#include "error.h"

#include <stdio.h>

#include "output.h"
#include "progress.h"

bool fail(GError **error, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_propagate_error(error, g_error_new_valist(g_quark_from_static_string("unspool"), 0,
						    format, arguments));
	va_end(arguments);
	return false;
}

void complain(const char *format, ...)
{
	g_autofree char *message = NULL, *safe = NULL;
	va_list arguments;

	va_start(arguments, format);
	message = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	safe = printable(message);
	fflush(stdout);
	progress_hide();
	fprintf(stderr, "unspool: %s\n", safe);
}
