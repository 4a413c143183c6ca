/* SPDX-License-Identifier: MIT */
#ifndef TOOLS_BASE_PROCESS_H
#define TOOLS_BASE_PROCESS_H

#include "error.h"

/*
 * Runs a program from the PATH, with no shell, and appends all that it prints to @output. True if
 * its status is zero. @error is set only if it could not be started.
 */
bool process_run(const char *const *command, GString *output, GError **error);

#endif
