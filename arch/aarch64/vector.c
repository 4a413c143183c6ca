// SPDX-License-Identifier: MIT
/* The length of SVE's vectors. Reading it traps unless SVE is there, and is on at this level. */
#include "../../core/base/arch.h"

#ifndef UNSPOOL_FOREIGN
#define PFR0_SVE      ((unspool_addr)0xf << 32)
#define CPACR_ON      (1U << 16 | 1U << 20) /* ZEN and FPEN */
#define CPTR_TZ	      (1U << 8)		    /* at EL3 it is EZ, with the opposite sense */
#define CPTR_TFP      (1U << 10)
#define HCR_E2H	      ((unspool_addr)1 << 34)
#define LEVEL(n)      ((n) << 2)
#define IS_PRIVILEGED (FINDS(CODE_HAS_ERET) || CALLS(panic_trap) || CALLS(regs_from_trap))

#define READ_SYSTEM(name)                                              \
	__extension__({                                                \
		unspool_addr value_;                                   \
		__asm__ __volatile__("mrs %0, " #name : "=r"(value_)); \
		value_;                                                \
	})

static bool is_sve_on(void)
{
	unspool_addr level = READ_SYSTEM(CurrentEL);

	if (level == LEVEL(3))
		return (READ_SYSTEM(cptr_el3) & (CPTR_TZ | CPTR_TFP)) == CPTR_TZ;
	if (level == LEVEL(2) && !(READ_SYSTEM(hcr_el2) & HCR_E2H))
		return !(READ_SYSTEM(cptr_el2) & (CPTR_TZ | CPTR_TFP));
	return (READ_SYSTEM(cpacr_el1) & CPACR_ON) == CPACR_ON;
}

/* An operating system answers for the ID register, and turns SVE on when it is first used. */
INTERNAL unspool_addr arch_vector_length(void)
{
	register unspool_addr granules __asm__("x0");

	if (!(IS_HOSTED || IS_PRIVILEGED) || !(READ_SYSTEM(id_aa64pfr0_el1) & PFR0_SVE) ||
	    (!IS_HOSTED && !is_sve_on()))
		return 0;
	__asm__ __volatile__(".inst 0x04e0e3e0" : "=r"(granules)); /* cntd x0 */
	return granules;
}
#endif
