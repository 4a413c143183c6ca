/* SPDX-License-Identifier: MIT */
/* Where port/unspool.c and port/unspool-asm.S find this architecture's part of the library. */
#ifndef UNSPOOL_SOURCES_H
#define UNSPOOL_SOURCES_H

#define UNSPOOL_ARCH_C	 "../arch/cortex-a/library.c"
#define UNSPOOL_ARCH_ASM "../arch/cortex-a/library.S"

#endif
