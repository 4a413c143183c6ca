// SPDX-License-Identifier: MIT
/* What snprintf() brings into the link. The workload never gets as far as calling it. */
#include "kernel.h"

#define UNUSED_CALL(name) void name(void) __attribute__((__alias__("unexpected_call")))

static __attribute__((__used__)) void unexpected_call(void)
{
	unspool_panic("a system call");
}

UNUSED_CALL(_sbrk);
UNUSED_CALL(__assert_func);
UNUSED_CALL(abort);
