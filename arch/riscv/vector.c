// SPDX-License-Identifier: MIT
/* The length of a vector. Reading it traps unless the status register has vectors on. */
#include "../../core/base/arch.h"
#include "mode.h"

#ifndef UNSPOOL_FOREIGN
#define STATUS_VS 0x600

#ifdef __riscv_vector
#define PROCESS_HAS_VECTORS IS_HOSTED
#else
#define PROCESS_HAS_VECTORS 0
#endif

/* The instructions are spelled out, since a user's -march may leave out Zicsr. */
INTERNAL unspool_addr arch_vector_length(void)
{
	register unspool_addr a0 __asm__("a0") = PROCESS_HAS_VECTORS ? STATUS_VS : 0;

	if (IS_SUPERVISOR)
		__asm__ __volatile__(".4byte 0x10002573" : "=r"(a0)); /* csrr a0, sstatus */
	else if (IS_MACHINE)
		__asm__ __volatile__(".4byte 0x30002573" : "=r"(a0)); /* csrr a0, mstatus */
	if (!(a0 & STATUS_VS))
		return 0;
	__asm__ __volatile__(".4byte 0xc2202573" : "=r"(a0)); /* csrr a0, vlenb */
	return a0;
}
#endif
