// SPDX-License-Identifier: MIT
#include <glib.h>
#include <sys/wait.h>

#include "command.h"
#include "test.h"

#define SIGNAL_STATUS 128

static char *keep(char *text)
{
	static GSList *kept;

	kept = g_slist_prepend(kept, text);
	return text;
}

static struct command run(const char *line)
{
	const char *argv[] = { "timeout", "120", "sh", "-c", line, NULL };
	char *out = NULL, *err = NULL;
	int status = 0;

	assert_true(g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out,
				 &err, &status, NULL));
	status = WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_STATUS + WTERMSIG(status);
	return (struct command){ status, keep(out), keep(err) };
}

struct command run_command(const char *format, ...)
{
	va_list arguments;
	const char *line;

	va_start(arguments, format);
	line = keep(g_strdup_vprintf(format, arguments));
	va_end(arguments);
	return run(line);
}

const char *command_output(const char *format, ...)
{
	struct command command;
	va_list arguments;
	const char *line;

	va_start(arguments, format);
	line = keep(g_strdup_vprintf(format, arguments));
	va_end(arguments);
	command = run(line);
	if (command.status)
		fail_msg("%s: status %d\n%s", line, command.status, command.err);
	return command.out;
}
