// SPDX-License-Identifier: MIT
/* --core: the file, and the command that opens it. */
#include <inttypes.h>

#include "../base/file.h"
#include "core.h"

#define CORE_MODE 0600 /* a stack may hold secrets */

static void suggest_gdb(const struct crash *crash, const char *core_path)
{
	g_autoptr(GString) command = g_string_new("gdb-multiarch");
	g_autofree char *core = g_shell_quote(core_path);
	bool first = true;

	for_each_in(struct crash_module, module, crash->modules) {
		g_autofree char *path = module->build ? g_shell_quote(module->build->path) : NULL;
		g_autofree char *load = NULL, *quoted = NULL;

		if (!path)
			continue;
		if (first)
			g_string_append_printf(command, " %s -c %s", path, core);
		load = g_strdup_printf("with confirm off -- %ssymbol-file -o 0x%" PRIx64 " %s",
				       first ? "" : "add-", module->bias, path);
		quoted = g_shell_quote(load);
		if (!first || module->bias)
			g_string_append_printf(command, " -ex %s", quoted);
		first = false;
	}
	complain("to debug: %s", command->str);
}

bool core_write(GBytes *core, const struct crash *crash, const char *path, GError **error)
{
	if (!file_write(path, g_bytes_get_data(core, NULL), g_bytes_get_size(core), CORE_MODE,
			error))
		return false;
	suggest_gdb(crash, path);
	return true;
}
