// SPDX-License-Identifier: MIT
/* Frames that the user describes: entry stubs without CFI, and saved contexts. */
#include "../base/arith.h"
#include "step.h"

UNSPOOL_API bool unspool_regs_load(struct unspool_regs *regs, const struct unspool_space *space,
				   const struct unspool_layout *layout, unspool_addr address)
{
	bool whole = true;

	unspool_regs_clear(regs);
	regs->interrupted = layout->interrupted;
	set_column(regs, COLUMN_SP, HOW_VALUE, address + layout->size);
	for (size_t n = 0; n < layout->slot_count; n++) {
		const struct unspool_slot *slot = &layout->slots[n];
		unspool_addr value;

		if (unspool_read(space, offset_by(address, slot->offset), &value, sizeof(value)))
			unspool_regs_set(regs, slot->dwarf_number, value);
		else
			whole = false;
	}
	return whole;
}

static void layout_rule(const struct unspool_stub *stub, struct rule *rule)
{
	const struct unspool_layout *layout = stub->layout;

	if (stub->base)
		rule->cfa_column = (uint8_t)column_of(stub->base);
	rule->cfa_offset = (unspool_addr)stub->offset + layout->size;
	rule->caller.interrupted = layout->interrupted;
	for (size_t n = 0; n < layout->slot_count; n++) {
		unsigned column = column_of(layout->slots[n].dwarf_number);

		if (column != COLUMN_NONE)
			rule_save(rule, column, layout->slots[n].offset - layout->size);
	}
}

INTERNAL SLOW_PATH stop_t stub_rule(const struct unspool_cursor *cursor,
				    const struct unspool_stub *stub, struct rule *rule)
{
	rule_init(rule, UNSPOOL_SOURCE_STUB);
	rule->return_column = COLUMN_PC;
	if (stub->unwind)
		return stub->unwind(cursor->space->context, cursor, &rule->caller)
			       ? 0
			       : UNSPOOL_STOP_BAD_TRAP_FRAME;
	if (!stub->layout)
		return UNSPOOL_STOP_BAD_TRAP_FRAME;

	layout_rule(stub, rule);
	/* A stub that was itself interrupted may have built only part of its frame. */
	rule->caller.unsure = cursor->regs.interrupted;
	return 0;
}
