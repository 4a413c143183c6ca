/* SPDX-License-Identifier: MIT */
#ifndef SUPPORT_COMMAND_H
#define SUPPORT_COMMAND_H

struct command {
	int status; /* as the shell reports it: 128 + n for a signal, 124 after two minutes */
	const char *out, *err;
};

/* Runs a shell command line, with no input. The texts last until the program ends. */
__attribute__((format(printf, 1, 2))) struct command run_command(const char *format, ...);

/* Returns its standard output, and fails the test unless its status is zero. */
__attribute__((format(printf, 1, 2))) const char *command_output(const char *format, ...);

#endif
