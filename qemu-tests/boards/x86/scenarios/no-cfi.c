// SPDX-License-Identifier: MIT
/* With no CFI, the kernel declares its frame pointers, its entry code and its task switch. */
#include "kernel.h"

#ifdef PC_NO_CFI
#define TRAP_OFFSET(field) offsetof(struct unspool_trap_frame, field)

extern const char boot32[], start[], start_end[], text_end[];
extern const char vector_0[], irq_entry[], pc_switch_end[];

static const struct unspool_slot trap_slots[] = {
	{ UNSPOOL_REG_FP, TRAP_OFFSET(BP) },
	PC_REALIGNING_SLOTS(TRAP_OFFSET),
	UNSPOOL_HARDWARE_SLOTS(TRAP_OFFSET(hardware)),
};
static const struct unspool_layout trap_layout = {
	.slots = trap_slots,
	.slot_count = sizeof(trap_slots) / sizeof(trap_slots[0]),
	.size = PC_LAYOUT_SIZE(struct unspool_trap_frame),
	.interrupted = true
};

static const struct unspool_slot switch_slots[] = {
	{ UNSPOOL_REG_FP, offsetof(struct unspool_switch_frame, BP) },
	{ UNSPOOL_REG_PC, offsetof(struct unspool_switch_frame, IP) },
};
static const struct unspool_layout switch_layout = { .slots = switch_slots,
						     .slot_count = 2,
						     .size = sizeof(struct unspool_switch_frame) };

static const struct unspool_stub stubs[] = {
	{ .range = UNSPOOL_RANGE(vector_0, irq_entry),
	  .layout = &trap_layout,
	  .base = PC_TRAP_BASE },
	{ .range = UNSPOOL_RANGE(irq_entry, pc_switch),
	  .layout = &trap_layout,
	  .base = UNSPOOL_REG_FP },
	{ .range = UNSPOOL_RANGE(pc_switch, pc_switch_end), .layout = &switch_layout },
};

static const struct unspool_range entries[] = {
	UNSPOOL_RANGE(start, start_end),
	UNSPOOL_RANGE(pc_switch_end, board_timer),
};

static const struct unspool_module kernel = {
	.text = UNSPOOL_RANGE(boot32, text_end),
	.frame_pointers = true,
};

void board_prepare(void)
{
	struct unspool_space *space = &kernel_port.space;

	space->modules = &kernel;
	space->module_count = 1;
	space->stubs = stubs;
	space->stub_count = sizeof(stubs) / sizeof(stubs[0]);
	space->entries = entries;
	space->entry_count = sizeof(entries) / sizeof(entries[0]);
}
#endif
