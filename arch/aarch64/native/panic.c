// SPDX-License-Identifier: MIT
/* Apart from trap.c, so that the adapters link without the panic path. */
#include <unspool/panic.h>
#include <unspool/trap.h>

void unspool_panic_trap(struct unspool_trap_frame *frame)
{
	struct unspool_cause cause;
	struct unspool_regs regs;

	unspool_regs_from_trap(&regs, frame);
	unspool_cause_from_trap(&cause, frame);
	unspool_panic_at(NULL, &regs, &cause);
}
