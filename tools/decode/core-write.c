// SPDX-License-Identifier: MIT
/* --core: the file, and the command that opens it. */
#include <inttypes.h>

#include "../base/file.h"
#include "core.h"

#define CORE_MODE 0600 /* a stack may hold secrets */

/* Windows' shells take only double quotes, which no path there can hold. */
static char *shell_word(const char *text)
{
#ifdef G_OS_WIN32
	return g_strconcat("\"", text, "\"", NULL);
#else
	return g_shell_quote(text);
#endif
}

static void suggest_gdb(const struct crash *crash, const char *core_path)
{
	g_autoptr(GString) command = g_string_new("gdb-multiarch");
	g_autofree char *core = shell_word(core_path);
	bool first = true;

	for_each_in(struct crash_module, module, crash->modules) {
		g_autofree char *path = module->build ? shell_word(module->build->path) : NULL;
		g_autofree char *for_gdb = NULL, *load = NULL, *quoted = NULL;

		if (!path)
			continue;
		if (first)
			g_string_append_printf(command, " %s -c %s", path, core);
		for_gdb = g_shell_quote(module->build->path);
		load = g_strdup_printf("with confirm off -- %ssymbol-file -o 0x%" PRIx64 " %s",
				       first ? "" : "add-", module->bias, for_gdb);
		quoted = shell_word(load);
		if (!first || module->bias)
			g_string_append_printf(command, " -ex %s", quoted);
		first = false;
	}
	complain("to debug: %s", command->str);
	complain("variables that the record lacks are filled with '%c', or 0x%x", CORE_UNSAVED_BYTE,
		 CORE_UNSAVED_BYTE);
}

bool core_write(GBytes *core, const struct crash *crash, const char *path, GError **error)
{
	if (!file_write(path, g_bytes_get_data(core, NULL), g_bytes_get_size(core), CORE_MODE,
			error))
		return false;
	suggest_gdb(crash, path);
	return true;
}
