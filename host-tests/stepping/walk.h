/* SPDX-License-Identifier: MIT */
/* A walk on any architecture. Names here are long, since they share a file with a whole core. */
#ifndef STEPPING_WALK_H
#define STEPPING_WALK_H

#include "image/image.h"

#define MAX_OPEN_CALLS 128

#define STACK_TOP   0x70000000
#define STACK_SIZE  0x100000
#define STACK_START (STACK_TOP - STACK_SIZE)

enum table_choice {
	TABLES_PACKED,
	TABLES_DIRECT, /* all that the image has of .eh_frame, .debug_frame and .ARM.exidx */
	TABLES_EXIDX,  /* that alone */
	TABLE_KINDS
};

/* A frame as a walk gives it, or as it truly is. Registers go by their columns. */
struct walked_frame {
	uint64_t pc, sp;
	uint64_t known; /* a mask of @regs */
	uint64_t regs[MAX_COLUMNS];
	bool sure;
	uint32_t status; /* where there is A32 as well: the flags and the Thumb bit */
};

struct whole_walk {
	unsigned count;
	const char *end; /* why it stopped, unless it gave all the frames that were asked for */
	struct walked_frame frames[MAX_OPEN_CALLS + 1];
};

struct walked_image {
	const struct image *image;
	GBytes *packed;
	unsigned registers; /* general ones */
	bool red_zone;
	void *context; /* for run_read() */
};

struct any_walker {
	/* Returns the description of the image, to free, or NULL if it has no such tables. */
	void *(*open)(const struct walked_image *walked, enum table_choice tables);
	void (*walk)(const void *space, const struct walked_frame *from, unsigned count,
		     struct whole_walk *walk);
};

bool run_read(void *context, uint64_t address, void *to, size_t size);

#endif
