// SPDX-License-Identifier: MIT
/* The registers of the code that an exception interrupted. */
#include "../../core/base/arch.h"
#include "../../core/space/gate.h"
#include "exception.h"

/* With no @space the caller vouches for @memory. */
static bool read_stacked(const struct unspool_space *space, const struct unspool_range *memory,
			 unspool_addr slot, unspool_addr *value)
{
	return space ? gate_word_of(space, memory, slot, value)
		     : gate_word_direct(memory, slot, value);
}

INTERNAL bool load_exception(struct unspool_regs *regs, const struct unspool_space *space,
			     const struct unspool_range *memory,
			     const struct unspool_exception *exception)
{
	unspool_addr code = exception->exc_return, sp = exception->psp, slot, value = 0;
	const uint8_t *column = first_stacked(code);

	clear_regs(regs);
	for (unsigned n = 0; n < COUNT_OF(exception->r4_r11); n++)
		set_column(regs, UNSPOOL_REG_R4 + n, HOW_VALUE, exception->r4_r11[n]);
	if (!is_on_process_stack(code)) {
		set_column(regs, COLUMN_PSP, HOW_VALUE, sp);
		sp = exception->msp;
	}
	/* The processor's own EXC_RETURN is a good one, unless it leads to the other security
	 * state. */
	if ((MAY_BE_ARMV8M || CALLS(regs_from_exception)) && check_exc_return(code)) {
		/* A walk from here says why there is no frame to read. */
		set_column(regs, COLUMN_SP, HOW_VALUE, sp);
		set_column(regs, COLUMN_PC, HOW_VALUE, code);
		return false;
	}

	regs->interrupted = true;
	for (slot = sp + first_slot(code); column != STACKED_END; slot += WORD_SIZE) {
		if (!read_stacked(space, memory, slot, &value)) {
			regs->held &= UNSPOOL_PRESERVED;
			regs->unsure = true;
			set_column(regs, COLUMN_PC, HOW_VALUE, UNSPOOL_PC_UNKNOWN);
			value = 0;
			break;
		}
		set_column(regs, *column++, HOW_VALUE, value);
	}
	sp += frame_size(code);
	arch_cross_trap(value, &sp);
	set_column(regs, COLUMN_SP, HOW_VALUE, sp);
	return !regs->unsure;
}

UNSPOOL_API bool unspool_regs_from_exception(struct unspool_regs *regs,
					     const struct unspool_space *space,
					     const struct unspool_exception *exception)
{
	struct unspool_stack memory;

	memory.range.start = 0;
	memory.range.end = CAN_LOAD ? (unspool_addr)-1 : 0;
	if (space)
		find_memory(space,
			    is_on_process_stack(exception->exc_return) ? exception->psp
								       : exception->msp,
			    &memory);
	return load_exception(regs, space, &memory.range, exception);
}
