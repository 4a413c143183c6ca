/* SPDX-License-Identifier: MIT */
/* The steps of core_read(). */
#ifndef TOOLS_DECODE_CORE_INTERNAL_H
#define TOOLS_DECODE_CORE_INTERNAL_H

#include "core.h"

struct core {
	struct crash *crash;
	bool is_physical; /* its addresses are physical, as in a dump by QEMU without -p */
	GArray *roots;	  /* uint64_t: where page tables may begin; NULL until it is needed */
};

/* Where memory holds an image. */
struct image_copy {
	struct build *build;
	uint64_t shift;	   /* from a link-time address to the core's own */
	uint64_t landmark; /* the link-time address of the bytes that it was found by */
	bool verified;
};

/* core-images.c: fills in crash->modules. */
bool core_find_modules(struct core *core, struct builds *builds, bool force, GError **error);

/* core-paging.c */

/* The bias at which page tables map @copy under a CPU's PC. False unless one bias fits best. */
bool core_find_bias(struct core *core, const struct image_copy *copy, uint64_t *bias);

/* Gives each CPU the page tables that lead to its stack. */
void core_find_stacks(struct core *core);

/* The module whose code holds @address, or NULL. */
const struct crash_module *core_module_at(const struct crash *crash, uint64_t address);

/* Zero if it was not saved. */
uint64_t task_column(const struct crash *crash, const struct crash_task *task, unsigned column);

#endif
