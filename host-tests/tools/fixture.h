/* SPDX-License-Identifier: MIT */
#ifndef TOOLS_FIXTURE_H
#define TOOLS_FIXTURE_H

#include <glib.h>

#include "support/command.h"
#include "support/test.h"

#define SAMPLES "host-tests/tools/samples/"
#define OUT	"build/tests/tools/out/"
#define KERNEL	OUT "kernel.elf" /* link_kernel() with a build ID and -g */

/* Flags for link_kernel(). */
#define RESERVE(size) " port/table/reserve.S -DUNSPOOL_TABLE_SIZE=" size " "

/* Links the samples for x86_64. */
void link_kernel(const char *path, const char *flags);

/* As nm and readelf see them. */
uint64_t address_of(const char *path, const char *symbol);
uint64_t size_of(const char *path, const char *symbol);

/* The whole file, which lasts until the program ends. */
const uint8_t *contents_of(const char *path, size_t *size);

#endif
