/* SPDX-License-Identifier: MIT */
/* Which privilege level a trap came from. */
#ifndef UNSPOOL_I386_STATUS_H
#define UNSPOOL_I386_STATUS_H

#include "../../core/base/base.h"

#define EFLAGS_VIRTUAL_8086 0x20000

/* In virtual-8086 mode cs is no selector, and the code runs in ring 3. The walk is told that. */
INLINE unspool_addr status_of(unspool_addr cs, unspool_addr eflags)
{
	return (uint16_t)cs | (eflags & EFLAGS_VIRTUAL_8086 ? UNSPOOL_ARCH_STATUS_BITS : 0);
}

#endif
