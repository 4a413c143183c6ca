// SPDX-License-Identifier: MIT
/* Starting registers from the frames of <unspool/trap.h>. */
#include <unspool/trap.h>

#include "../../../core/base/base.h"

/* clang-format off */
#define TRAP_SLOT(NAME, name)	{ UNSPOOL_REG_##NAME, offsetof(struct unspool_trap_frame, name) }
#define SWITCH_SLOT(NAME, name) { UNSPOOL_REG_##NAME, offsetof(struct unspool_switch_frame, name) }

static const struct unspool_slot trap_slots[] = {
	TRAP_SLOT(RAX, rax), TRAP_SLOT(RDX, rdx), TRAP_SLOT(RCX, rcx), TRAP_SLOT(RBX, rbx),
	TRAP_SLOT(RSI, rsi), TRAP_SLOT(RDI, rdi), TRAP_SLOT(RBP, rbp), TRAP_SLOT(R8, r8),
	TRAP_SLOT(R9, r9),   TRAP_SLOT(R10, r10), TRAP_SLOT(R11, r11), TRAP_SLOT(R12, r12),
	TRAP_SLOT(R13, r13), TRAP_SLOT(R14, r14), TRAP_SLOT(R15, r15),
};

static const struct unspool_slot switch_slots[] = {
	SWITCH_SLOT(RBX, rbx), SWITCH_SLOT(RBP, rbp), SWITCH_SLOT(R12, r12), SWITCH_SLOT(R13, r13),
	SWITCH_SLOT(R14, r14), SWITCH_SLOT(R15, r15), SWITCH_SLOT(RIP, rip),
};
/* clang-format on */

UNSPOOL_API void unspool_regs_from_hardware(struct unspool_regs *regs,
					    const struct unspool_hardware_frame *frame)
{
	unspool_regs_clear(regs);
	unspool_regs_set_pc(regs, frame->rip, true);
	unspool_regs_set(regs, UNSPOOL_REG_RSP, frame->rsp);
	unspool_regs_set(regs, UNSPOOL_REG_CS, (uint16_t)frame->cs);
}

UNSPOOL_API void unspool_regs_from_trap(struct unspool_regs *regs,
					const struct unspool_trap_frame *frame)
{
	unspool_regs_from_hardware(regs, &frame->hardware);
	for (size_t n = 0; n < COUNT_OF(trap_slots); n++)
		unspool_regs_set(regs, trap_slots[n].dwarf_number,
				 *(const uint64_t *)((const char *)frame + trap_slots[n].offset));
}

UNSPOOL_API bool unspool_regs_from_switch(struct unspool_regs *regs,
					  const struct unspool_space *space, unspool_addr sp)
{
	/* Filled in here, as a pointer in static data would need relocating. */
	struct unspool_layout layout;

	layout.slots = switch_slots;
	layout.slot_count = COUNT_OF(switch_slots);
	layout.size = sizeof(struct unspool_switch_frame);
	layout.interrupted = false;
	return unspool_regs_load(regs, space, &layout, sp);
}

UNSPOOL_API void unspool_cause_from_trap(struct unspool_cause *cause, unspool_addr vector,
					 unspool_addr error_code)
{
	cause->code = vector;
	cause->detail = error_code;
	cause->address = cause->extra = 0;
	if (vector == UNSPOOL_VECTOR_PAGE_FAULT || vector == UNSPOOL_VECTOR_DOUBLE_FAULT)
		__asm__ __volatile__("mov %%cr2, %0" : "=r"(cause->address));
}
