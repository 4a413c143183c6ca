// SPDX-License-Identifier: MIT
/* Exception frames and frame records. */
#include "../../core/base/arch.h"
#include "exception.h"

#define COLUMN_PSP UNSPOOL_GENERAL_REGS

INTERNAL bool arch_is_boundary(unspool_addr pc)
{
	return pc >= EXC_RETURN || (pc | THUMB_BIT) == FNC_RETURN;
}

INTERNAL unspool_addr arch_code_address(const struct unspool_space *space, unspool_addr pc)
{
	(void)space;
	return pc >= EXC_RETURN ? pc : pc & ~THUMB_BIT;
}

/* Nothing in a secure frame says whether it holds s16-s31, so the processor has to be asked. */
static bool stacks_all_fp_registers(void)
{
#if defined(__ARM_FEATURE_CMSE) && defined(__ARM_FP) && !defined(UNSPOOL_FOREIGN)
	return is_privileged() && (SCB_FPCCR & FPCCR_TS);
#else
	return false;
#endif
}

INTERNAL stop_t arch_boundary_rule(const struct unspool_regs *regs, struct rule *rule)
{
	static const uint8_t stacked[] = {
		4, 5, 6, 7, 8, 9, 10, 11, 0, 1, 2, 3, 12, UNSPOOL_REG_LR, COLUMN_PC, COLUMN_STATUS,
	};
	unspool_addr code = regs->value[COLUMN_PC], above = 0;
	unsigned slot = COUNT_OF(stacked), first = 8;

	if (code == LR_AT_RESET)
		return UNSPOOL_STOP_COMPLETE;
	if (code == (FNC_RETURN & ~THUMB_BIT))
		return UNSPOOL_STOP_SECURE;
	if ((code & (EXC_RETURN | EXC_RETURN_RES0)) != EXC_RETURN)
		return UNSPOOL_STOP_BAD_TRAP_FRAME;
	if (!(code & EXC_RETURN_S) != !(code & EXC_RETURN_ES))
		return code & EXC_RETURN_S ? UNSPOOL_STOP_SECURE : UNSPOOL_STOP_USER_MODE;

	if (code & EXC_RETURN_SPSEL)
		rule->cfa_column = COLUMN_PSP;
	if (!(code & EXC_RETURN_FTYPE))
		above = FRAME_FP_SIZE + (stacks_all_fp_registers() ? FRAME_SECURE_FP_SIZE : 0);
	rule->cfa_offset = above + FRAME_BASIC_SIZE;
	if (!(code & EXC_RETURN_DCRS)) {
		rule->cfa_offset += FRAME_CALLEE_SIZE;
		first = 0;
	}
	while (slot-- > first) {
		above += WORD_SIZE;
		rule_save(rule, stacked[slot], -(signed_addr)above);
	}
	rule->return_column = COLUMN_PC;
	rule->caller.interrupted = true;
	return UNSPOOL_STOP_NONE;
}

INTERNAL stop_t arch_cross_trap(unspool_addr status, unspool_addr *sp)
{
	if (status & XPSR_PADDED)
		*sp += WORD_SIZE;
	return UNSPOOL_STOP_NONE;
}

/*
 * clang points r7 at a saved r7 and lr. gcc points it at the locals, from where no record can be
 * found, so r7 is followed only in a module that is declared to keep records.
 */
INTERNAL bool arch_record_rule(const struct unspool_cursor *cursor, struct rule *rule)
{
	if (!cursor->module || !cursor->module->frame_pointers)
		return false;
	rule->cfa_column = COLUMN_FP;
	rule->cfa_offset = 2 * WORD_SIZE;
	rule->flags |= RULE_SP_FLOOR;
	rule_save(rule, COLUMN_FP, -8);
	rule_save(rule, COLUMN_RETURN, -4);
	return true;
}
