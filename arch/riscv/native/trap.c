// SPDX-License-Identifier: MIT
#include <unspool/trap.h>

#include "../../../core/base/config.h"

/* RV32E has 16 registers, so only s0 and s1 of the saved ones. */
#ifdef __riscv_32e
#define LAST_REG    15
#define SAVED_COUNT 2
#else
#define LAST_REG    31
#define SAVED_COUNT 12
#endif

#if CALLS(trap_layout)
/* clang-format off */
#define SLOT(number, field) { number, offsetof(struct unspool_trap_frame, field) }
#define X(n)		    SLOT(n, x[n])

static const struct unspool_slot trap_slots[] = {
	SLOT(UNSPOOL_REG_PC, pc), SLOT(UNSPOOL_REG_STATUS, status),
	X(1), X(2), X(3), X(4), X(5), X(6), X(7), X(8), X(9), X(10), X(11), X(12), X(13), X(14),
	X(15), X(16), X(17), X(18), X(19), X(20), X(21), X(22), X(23), X(24), X(25), X(26), X(27),
	X(28), X(29), X(30), X(31),
};
/* clang-format on */

const struct unspool_layout unspool_trap_layout = {
	.slots = trap_slots,
	.slot_count = 2 + LAST_REG,
	.interrupted = true,
};
#endif

UNSPOOL_API void unspool_regs_from_trap(struct unspool_regs *regs,
					const struct unspool_trap_frame *frame)
{
	unspool_regs_clear(regs);
	for (unsigned n = 1; n <= LAST_REG; n++)
		unspool_regs_set(regs, n, frame->x[n]);
	unspool_regs_set(regs, UNSPOOL_REG_STATUS, frame->status);
	unspool_regs_set_pc(regs, frame->pc, true);
}

UNSPOOL_API void unspool_cause_from_trap(struct unspool_cause *cause,
					 const struct unspool_trap_frame *frame)
{
	cause->code = frame->cause;
	cause->address = frame->tval;
	cause->detail = cause->extra = 0;
}

UNSPOOL_API void unspool_regs_from_switch(struct unspool_regs *regs,
					  const struct unspool_switch_frame *frame)
{
	unspool_regs_clear(regs);
	for (unsigned n = 0; n < SAVED_COUNT; n++)
		unspool_regs_set(regs, n < 2 ? UNSPOOL_REG_S0 + n : UNSPOOL_REG_S2 + n - 2,
				 frame->s[n]);
	unspool_regs_set(regs, UNSPOOL_REG_SP, frame->sp);
	unspool_regs_set_pc(regs, frame->ra, false);
}
