// SPDX-License-Identifier: MIT
/* Starting registers from the frames of <unspool/trap.h>. */
#include <unspool/trap.h>

#include "slots.h"

UNSPOOL_API void unspool_regs_from_trap(struct unspool_regs *regs,
					const struct unspool_trap_frame *frame)
{
	unspool_regs_from_hardware(regs, &frame->hardware);
	for (size_t n = 0; n < COUNT_OF(trap_slots); n++)
		unspool_regs_set(
			regs, trap_slots[n].dwarf_number,
			*(const unspool_addr *)((const char *)frame + trap_slots[n].offset));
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
