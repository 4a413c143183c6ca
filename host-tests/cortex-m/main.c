// SPDX-License-Identifier: MIT
/* The Cortex-M core, on the host. The tests share its translation unit, to reach its rules. */
#define UNSPOOL_FOREIGN
#include "../../arch/cortex-m/core.c"

#include <glib.h>
#include <stdio.h>

#include "support/command.h"
#include "support/target.h"

#define CODE(offset)   (TARGET_CODE + (offset))
#define RETURN(offset) (CODE(offset) | 1)
#define STACK	       (TARGET_STACK + 0x800)

static struct target t;

#include "exidx.h"

#include "opcodes.c"
#include "exceptions.c"
#include "read-ahead.c"
#include "compilers.c"

static int new_target(void **state)
{
	(void)state;
	target_init(&t);
	index_words = extab_words = 0;
	return 0;
}

int main(int argc, char **argv)
{
	return run_all_tests(argc, argv, new_target);
}
