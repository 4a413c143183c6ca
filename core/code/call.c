// SPDX-License-Identifier: MIT
#include "call.h"

#include "../base/arch.h"

static bool read_call(const struct unspool_space *space, unspool_addr pc, call_bytes *code)
{
	return unspool_read(space, pc - sizeof(*code), code, sizeof(*code));
}

INTERNAL SLOW_PATH APART enum call_check check_call(const struct unspool_space *space,
						    unspool_addr pc)
{
	call_bytes code;

	if (!read_call(space, pc, &code))
		return CALL_UNREADABLE;
	return arch_is_call(code) ? CALL_PRESENT : CALL_ABSENT;
}

INTERNAL bool is_return_address(const struct unspool_space *space, unspool_addr word)
{
	unspool_addr pc = arch_code_address(space, word);
	const struct unspool_module *module = unspool_find_module(space, pc - 1);

	return module && (THE_MODULE(module).execute_only || check_call(space, pc) == CALL_PRESENT);
}

static bool add_register(const struct unspool_cursor *cursor, unsigned column, unsigned shift,
			 unspool_addr *sum)
{
	unspool_addr value = 0;

	if (column != COLUMN_NONE && !gate_column(cursor, &cursor->regs, column, &value))
		return false;
	*sum += value << shift;
	return true;
}

INTERNAL bool call_leads_here(const struct unspool_cursor *cursor, unspool_addr link)
{
	struct call_operand operand;
	unspool_addr target;
	call_bytes code;

	operand.offset = operand.shift = 0;
	operand.base = operand.index = COLUMN_NONE;
	operand.indirect = false;
	if (!read_call(cursor->space, link, &code) || !arch_call_operand(code, link, &operand))
		return false;
	target = operand.offset;
	return add_register(cursor, operand.base, 0, &target) &&
	       add_register(cursor, operand.index, operand.shift, &target) &&
	       (!operand.indirect || gate_word(cursor, target, &target)) &&
	       !arch_code_address(cursor->space, target ^ cursor_pc(cursor));
}
