// SPDX-License-Identifier: MIT
/* Apart from trap.c, so that the adapters link without a port. */
#include <unspool/panic.h>
#include <unspool/trap.h>

void unspool_panic_trap(const struct unspool_trap_frame *frame)
{
	struct unspool_cause cause;
	struct unspool_regs regs;

	unspool_cause_from_trap(&cause, frame->vector, frame->error_code);
	unspool_regs_from_trap(&regs, frame);
	unspool_panic_at(NULL, &regs, &cause);
}
