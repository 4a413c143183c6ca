// SPDX-License-Identifier: MIT
/* Starting registers from the frames of <unspool/trap.h>. */
#include <unspool/trap.h>

#include "../../../core/base/config.h"

/* clang-format off */
#if CALLS(trap_layout)
#define R(n) { n, offsetof(struct unspool_trap_frame, r) + 4 * (n) }

static const struct unspool_slot trap_slots[] = {
	R(0), R(1), R(2), R(3), R(4), R(5), R(6), R(7), R(8), R(9), R(10), R(11), R(12), R(13), R(14),
	R(15), { UNSPOOL_REG_CPSR, offsetof(struct unspool_trap_frame, cpsr) },
};

const struct unspool_layout unspool_trap_layout = {
	.slots = trap_slots,
	.slot_count = sizeof(trap_slots) / sizeof(trap_slots[0]),
	.interrupted = true,
};
#endif

static const struct unspool_slot switch_slots[] = {
	{ 4, 0 }, { 5, 4 }, { 6, 8 }, { 7, 12 }, { 8, 16 }, { 9, 20 }, { 10, 24 }, { 11, 28 },
	{ UNSPOOL_REG_PC, offsetof(struct unspool_switch_frame, lr) },
};
/* clang-format on */

UNSPOOL_API void unspool_regs_from_trap(struct unspool_regs *regs,
					const struct unspool_trap_frame *frame)
{
	unspool_regs_clear(regs);
	for (unsigned n = 0; n < UNSPOOL_REG_SP; n++)
		unspool_regs_set(regs, n, frame->r[n]);
	unspool_regs_set(regs, UNSPOOL_REG_SP, frame->sp);
	unspool_regs_set(regs, UNSPOOL_REG_LR, frame->lr);
	unspool_regs_set(regs, UNSPOOL_REG_CPSR, frame->cpsr);
	unspool_regs_set_pc(regs, frame->pc, true);
}

UNSPOOL_API void unspool_cause_from_trap(struct unspool_cause *cause, unspool_addr vector)
{
	cause->code = vector;
	cause->detail = cause->address = cause->extra = 0;
	if (vector == UNSPOOL_VECTOR_DATA_ABORT)
		__asm__ __volatile__("mrc p15, 0, %0, c5, c0, 0; mrc p15, 0, %1, c6, c0, 0"
				     : "=r"(cause->detail), "=r"(cause->address));
	if (vector == UNSPOOL_VECTOR_PREFETCH_ABORT)
		__asm__ __volatile__("mrc p15, 0, %0, c5, c0, 1; mrc p15, 0, %1, c6, c0, 2"
				     : "=r"(cause->detail), "=r"(cause->address));
}

UNSPOOL_API bool unspool_regs_from_switch(struct unspool_regs *regs,
					  const struct unspool_space *space, unspool_addr sp)
{
	/* Filled in here, as a pointer in static data would need relocating. */
	struct unspool_layout layout;

	layout.slots = switch_slots;
	layout.slot_count = sizeof(switch_slots) / sizeof(switch_slots[0]);
	layout.size = sizeof(struct unspool_switch_frame);
	layout.interrupted = false;
	return unspool_regs_load(regs, space, &layout, sp);
}
