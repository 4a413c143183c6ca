/* SPDX-License-Identifier: MIT */
/* Bounds the stack that the panic path and the port's hooks take, from an image's code. */
#ifndef TOOLS_ANALYSIS_STACK_H
#define TOOLS_ANALYSIS_STACK_H

#include "../image/image.h"

struct stack_bound {
	uint64_t bytes;	   /* on the deepest path that could be followed */
	const char *doubt; /* NULL if that is all; else such as "makes an indirect call" */
	uint64_t doubtful; /* the function that does so */
};

/*
 * Both arrays hold addresses as uint64_t. An indirect call in the library may reach any of the
 * @hooks, or any function of its own whose address is taken. One in other code cannot be bounded.
 */
struct stack_question {
	GArray *hooks;
	GArray *library; /* its static functions; the others' names begin with "unspool_" */
	uint64_t entry;
};

void stack_measure(const struct image *image, const struct stack_question *question,
		   struct stack_bound *hooks, struct stack_bound *entry);

#endif
