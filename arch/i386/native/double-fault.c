// SPDX-License-Identifier: MIT
/* A task gate is the only way to a good stack. The handler's TSS links to the one that faulted. */
#include <unspool/panic.h>
#include <unspool/trap.h>

/* Intel SDM volume 3, "TSS Descriptor". */
static const struct unspool_tss *tss_at(uint16_t selector)
{
	struct __attribute__((__packed__)) {
		uint16_t limit;
		const uint32_t *base;
	} gdt;
	const uint32_t *words;

	__asm__ __volatile__("sgdt %0" : "=m"(gdt));
	words = gdt.base + selector / 8 * 2;
	return (const struct unspool_tss *)(words[0] >> 16 | (words[1] & 0xff) << 16 |
					    (words[1] & 0xff000000));
}

UNSPOOL_API void unspool_panic_double_fault(void)
{
	struct unspool_cause cause;
	struct unspool_regs regs;
	uint16_t own;

	unspool_cause_from_trap(&cause, UNSPOOL_VECTOR_DOUBLE_FAULT, 0);
	/* A task switch makes the FPU fault on its next use, which may be in a hook. */
	__asm__ __volatile__("clts; str %0" : "=r"(own));
	unspool_regs_from_tss(&regs, tss_at((uint16_t)tss_at(own)->link));
	unspool_panic_at(NULL, &regs, &cause);
}
