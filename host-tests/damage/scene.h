/* SPDX-License-Identifier: MIT */
/* A crash to do damage to: frames of every shape, on two stacks, with their true PCs and SPs. */
#ifndef DAMAGE_SCENE_H
#define DAMAGE_SCENE_H

#include "support/target.h"

#define SCENE_FRAMES	 15
#define SCENE_STACK_SIZE 0x1000
#define FUNCTION_SIZE	 0x100

#define SCENE_TRAP_FRAME  6
#define SCENE_STUB_FRAME  9
#define SCENE_RETURN_SLOT 56 /* from a frame's SP */

struct scene_frame {
	unspool_addr pc, sp;
	const struct cfi *table; /* that has its FDE, or NULL */
	size_t fde_start, fde_end;
};

extern struct target t;
extern struct scene_frame scene[SCENE_FRAMES];
extern struct unspool_stack scene_stacks[2]; /* the first was entered by an interrupt */
extern struct cfi scene_header;

/* Leaves the module with both sections, and no header or index. */
void scene_build(void);

/*
 * Walks, and aborts unless what is promised of any walk holds. With @all_forms, so do the array
 * and the printed form. Keeps the first frames in the target, and returns how many there were.
 */
size_t checked_walk(bool all_forms);

void broken(const char *promise);
extern uint64_t case_number; /* for its message */

#endif
