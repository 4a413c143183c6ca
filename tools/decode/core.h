/* SPDX-License-Identifier: MIT */
/* ELF core files. */
#ifndef TOOLS_DECODE_CORE_H
#define TOOLS_DECODE_CORE_H

#include "builds.h"
#include "crash.h"

/* A crash with a task for each thread or CPU, whose modules have their builds. */
struct crash *core_read(GBytes *file, struct builds *builds, bool force, GError **error);

/* A core for GDB, from a resolved crash. NULL unless that is a record with stack bytes. */
GBytes *core_make(const struct crash *crash);

/* Writes a core that was made of @crash, and prints the command that opens it. */
bool core_write(GBytes *core, const struct crash *crash, const char *path, GError **error);

bool is_core_file(const char *path);

#endif
