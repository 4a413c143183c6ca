// SPDX-License-Identifier: MIT
/* The shell command "unspool", for the record of the last crash. */
#include "port.h"

#include <zephyr/shell/shell.h>

static void write_shell(void *shell, const char *text, size_t size)
{
	shell_fprintf(shell, SHELL_NORMAL, "%.*s", (int)size, text);
}

static int result_of(const struct shell *shell, bool has_record)
{
	if (has_record)
		return 0;
	shell_error(shell, "no crash is recorded");
	return -ENOENT;
}

static int print_record(const struct shell *shell, size_t count, char **words)
{
	struct unspool_writer writer = { write_shell, (void *)shell };
	struct unspool_self self;

	(void)count, (void)words;
	return result_of(shell,
			 unspool_record_print(&writer, &unspool_port.store, unspool_self(&self)));
}

static int export_record(const struct shell *shell, size_t count, char **words)
{
	struct unspool_writer writer = { write_shell, (void *)shell };

	(void)count, (void)words;
	return result_of(shell, unspool_record_export(&writer, &unspool_port.store));
}

static int clear_record(const struct shell *shell, size_t count, char **words)
{
	(void)shell, (void)count, (void)words;
	return unspool_record_clear(&unspool_port.store) ? 0 : -EIO;
}

/* clang-format off */
SHELL_STATIC_SUBCMD_SET_CREATE(unspool_commands,
	SHELL_CMD_ARG(print, NULL, "Print the recorded crash", print_record, 1, 0),
	SHELL_CMD_ARG(export, NULL, "Print it as hex, for \"unspool decode\"", export_record, 1, 0),
	SHELL_CMD_ARG(clear, NULL, "Clear it, so that the next is recorded", clear_record, 1, 0),
	SHELL_SUBCMD_SET_END);
/* clang-format on */

SHELL_CMD_REGISTER(unspool, &unspool_commands, "The record of the last crash", NULL);
