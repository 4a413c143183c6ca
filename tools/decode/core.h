/* SPDX-License-Identifier: MIT */
/* ELF core files. */
#ifndef TOOLS_DECODE_CORE_H
#define TOOLS_DECODE_CORE_H

#include "builds.h"
#include "crash.h"

/* A crash with a task for each thread or CPU, whose modules have their builds. */
struct crash *core_read(GBytes *file, struct builds *builds, bool force, GError **error);

/* What a core for GDB has in each byte of a variable that the record lacks. */
#define CORE_UNSAVED_BYTE '?'

/* A core for GDB, from a resolved crash. NULL unless that is a record with stack bytes. */
GBytes *core_make(const struct crash *crash);

/* Writes a core that was made of @crash, and prints the command that opens it. */
bool core_write(GBytes *core, const struct crash *crash, const char *path, GError **error);

/* Reads the crash's memory as @task sees it. */
bool task_read(const struct crash *crash, const struct crash_task *task, uint64_t address, void *to,
	       size_t size);

/* The bits of a return address that may hold a signature, or 0 for the usual ones. */
uint64_t crash_signature_mask(const struct crash *crash);

bool is_core_file(const char *path);

#endif
