/* SPDX-License-Identifier: MIT */
/* Where port/unspool.c and port/unspool-asm.S find this architecture's part of the library. */
#ifndef UNSPOOL_SOURCES_H
#define UNSPOOL_SOURCES_H

/* CMake has to choose the folder before it knows the CPU. */
#if defined(__arm__) && (!defined(__ARM_ARCH_PROFILE) || __ARM_ARCH_PROFILE != 'M')
#error "unspool: these flags are not for Cortex-M; for Cortex-A or Cortex-R, set UNSPOOL_ARCH to cortex-a"
#endif

#define UNSPOOL_ARCH_C	 "../arch/cortex-m/library.c"
#define UNSPOOL_ARCH_ASM "../arch/cortex-m/library.S"

#endif
