// SPDX-License-Identifier: MIT
#include <unspool/trap.h>

#include "../../../core/base/config.h"

#define FIRST_SAVED	   19
#define FIRST_LOWER_VECTOR 8

#if CALLS(trap_layout)
/* clang-format off */
#define SLOT(number, field) { number, offsetof(struct unspool_trap_frame, field) }
#define X(n)		    SLOT(n, x[n])

static const struct unspool_slot trap_slots[] = {
	SLOT(UNSPOOL_REG_PC, pc), SLOT(UNSPOOL_REG_SP, sp), SLOT(UNSPOOL_REG_STATUS, spsr),
	X(0), X(1), X(2), X(3), X(4), X(5), X(6), X(7), X(8), X(9), X(10), X(11), X(12), X(13),
	X(14), X(15), X(16), X(17), X(18), X(19), X(20), X(21), X(22), X(23), X(24), X(25), X(26),
	X(27), X(28), X(29), X(30),
};
/* clang-format on */

const struct unspool_layout unspool_trap_layout = {
	.slots = trap_slots,
	.slot_count = sizeof(trap_slots) / sizeof(trap_slots[0]),
	.interrupted = true,
};
#endif

UNSPOOL_API void unspool_regs_from_trap(struct unspool_regs *regs,
					const struct unspool_trap_frame *frame)
{
	unspool_regs_clear(regs);
	for (unsigned n = 0; n <= UNSPOOL_REG_LR; n++)
		unspool_regs_set(regs, n, frame->x[n]);
	unspool_regs_set(regs, UNSPOOL_REG_SP, frame->sp);
	unspool_regs_set(
		regs, UNSPOOL_REG_STATUS,
		frame->spsr | (frame->vector >= FIRST_LOWER_VECTOR ? UNSPOOL_SPSR_LOWER_LEVEL : 0));
	unspool_regs_set_pc(regs, frame->pc, true);
}

UNSPOOL_API void unspool_cause_from_trap(struct unspool_cause *cause,
					 const struct unspool_trap_frame *frame)
{
	cause->code = frame->esr;
	cause->detail = frame->vector;
	cause->address = frame->far;
	cause->extra = 0;
}

UNSPOOL_API void unspool_regs_from_switch(struct unspool_regs *regs,
					  const struct unspool_switch_frame *frame)
{
	unspool_regs_clear(regs);
	for (unsigned n = FIRST_SAVED; n <= UNSPOOL_REG_FP; n++)
		unspool_regs_set(regs, n, frame->x19_to_x29[n - FIRST_SAVED]);
	unspool_regs_set(regs, UNSPOOL_REG_SP, frame->sp);
	unspool_regs_set_pc(regs, frame->lr, false);
}
