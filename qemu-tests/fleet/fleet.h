/* SPDX-License-Identifier: MIT */
#ifndef FLEET_H
#define FLEET_H

#include "board.h"

#define LUCKS 2 /* ways in which each bug strikes */

struct bug {
	const char *name;
	void (*strike)(unsigned luck);
	unsigned first_luck;
};

extern const struct bug bugs[]; /* ends in a NULL name */

/* Each release's file defines these. Its start-up code moves all that is linked after it. */
extern const char release[];
void start_release(void);

#endif
