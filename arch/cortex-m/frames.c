// SPDX-License-Identifier: MIT
/* Exception frames and frame records. */
#include "../../core/base/arch.h"
#include "../../core/source/ehabi/pop.h"
#include "exception.h"

#define COLUMN_PSP	UNSPOOL_GENERAL_REGS
#define STACKED_COLUMNS (0xf | 1U << UNSPOOL_REG_R12 | 1U << UNSPOOL_REG_LR | 1U << COLUMN_PC)

INTERNAL bool arch_is_boundary(unspool_addr pc)
{
	return pc >= EXC_RETURN || (MAY_BE_ARMV8M && (pc | THUMB_BIT) == FNC_RETURN);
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

static stop_t check_exc_return(unspool_addr code)
{
	unspool_addr fixed =
		EXC_RETURN | (MAY_BE_ARMV8M ? 0 : EXC_RETURN_S | EXC_RETURN_DCRS | EXC_RETURN_ES);

	if (code == LR_AT_RESET)
		return UNSPOOL_STOP_COMPLETE;
	if (MAY_BE_ARMV8M && code == (FNC_RETURN & ~THUMB_BIT))
		return UNSPOOL_STOP_SECURE;
	if ((code & (fixed | EXC_RETURN_RES0)) != fixed)
		return UNSPOOL_STOP_BAD_TRAP_FRAME;
	if (MAY_BE_ARMV8M && !(code & EXC_RETURN_S) != !(code & EXC_RETURN_ES))
		return code & EXC_RETURN_S ? UNSPOOL_STOP_SECURE : UNSPOOL_STOP_USER_MODE;
	return UNSPOOL_STOP_NONE;
}

INTERNAL stop_t arch_boundary_rule(const struct unspool_regs *regs, struct rule *rule)
{
	unspool_addr code = regs->value[COLUMN_PC];
	stop_t stop = check_exc_return(code);

	if (stop)
		return stop;
	if (code & EXC_RETURN_SPSEL)
		rule->cfa_column = COLUMN_PSP;
	if (MAY_BE_ARMV8M && !(code & EXC_RETURN_DCRS)) {
		rule->cfa_offset = FRAME_SIGNATURE_SIZE;
		pop_columns(rule, UNSPOOL_PRESERVED & ~column_bit(COLUMN_PSP));
	}
	pop_columns(rule, STACKED_COLUMNS);
	pop_columns(rule, column_bit(COLUMN_STATUS));
	if (!(code & EXC_RETURN_FTYPE))
		rule->cfa_offset +=
			FRAME_FP_SIZE + ((code & EXC_RETURN_S) && stacks_all_fp_registers()
						 ? FRAME_SECURE_FP_SIZE
						 : 0);
	pop_finish(rule);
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
