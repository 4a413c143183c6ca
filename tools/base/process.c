// SPDX-License-Identifier: MIT
#include "process.h"

#ifndef G_OS_WIN32

bool process_run(const char *const *command, GString *output, GError **error)
{
	g_autofree char *printed = NULL, *errors = NULL;
	int status;

	if (!g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &printed,
			  &errors, &status, error))
		return false;
	g_string_append_printf(output, "%s%s", errors, printed);
	return !status;
}

#else

/* On Windows GLib needs a helper program beside the command, which one file alone would lack. */
#include <windows.h>

/* As the C runtime undoes it: backslashes are special only before a quote. */
static void append_quoted(GString *line, const char *word)
{
	g_string_append(line, line->len ? " \"" : "\"");
	for (size_t slashes = 0;; word++) {
		for (size_t n = 0; (!*word || *word == '"') && n < slashes; n++)
			g_string_append_c(line, '\\');
		if (!*word)
			break;
		if (*word == '"')
			g_string_append_c(line, '\\');
		g_string_append_c(line, *word);
		slashes = *word == '\\' ? slashes + 1 : 0;
	}
	g_string_append_c(line, '"');
}

static bool cannot_start(const char *program, GError **error)
{
	g_autofree char *why = g_win32_error_message((int)GetLastError());

	return fail(error, "cannot run %s: %s", program, why);
}

static bool start(const char *const *command, HANDLE output, PROCESS_INFORMATION *process,
		  GError **error)
{
	g_autoptr(GString) line = g_string_new(NULL);
	g_autofree wchar_t *wide = NULL;
	STARTUPINFOW startup = { .cb = sizeof(startup),
				 .dwFlags = STARTF_USESTDHANDLES,
				 .hStdOutput = output,
				 .hStdError = output };

	for (const char *const *word = command; *word; word++)
		append_quoted(line, *word);
	wide = g_utf8_to_utf16(line->str, -1, NULL, NULL, error);
	return wide &&
	       (CreateProcessW(NULL, wide, NULL, NULL, true, 0, NULL, NULL, &startup, process) ||
		cannot_start(command[0], error));
}

bool process_run(const char *const *command, GString *output, GError **error)
{
	SECURITY_ATTRIBUTES inherited = { .nLength = sizeof(inherited), .bInheritHandle = true };
	PROCESS_INFORMATION process;
	HANDLE from, to;
	DWORD size, status = 1;
	char buffer[4096];
	bool started;

	if (!CreatePipe(&from, &to, &inherited, 0))
		return cannot_start(command[0], error);
	SetHandleInformation(from, HANDLE_FLAG_INHERIT, 0);
	started = start(command, to, &process, error);
	CloseHandle(to);
	while (ReadFile(from, buffer, sizeof(buffer), &size, NULL))
		g_string_append_len(output, buffer, size);
	CloseHandle(from);
	if (!started)
		return false;
	WaitForSingleObject(process.hProcess, INFINITE);
	GetExitCodeProcess(process.hProcess, &status);
	CloseHandle(process.hThread);
	CloseHandle(process.hProcess);
	return !status;
}

#endif
