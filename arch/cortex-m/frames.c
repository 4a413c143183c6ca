// SPDX-License-Identifier: MIT
/* Exception frames and frame records. */
#include "../../core/base/arch.h"
#include "exception.h"

/* Only the fault entry is certain to leave the library privileged. */
#define MAY_WRITE_UNPRIVILEGED (USES_ANY_STORE || CALLS(panic_at) || HAS_PLAIN_PANIC)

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

INTERNAL stop_t check_exc_return(unspool_addr code)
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

INTERNAL unspool_addr frame_size(unspool_addr code)
{
	unspool_addr size = FRAME_BASIC_SIZE;

	if (MAY_BE_ARMV8M && !(code & EXC_RETURN_DCRS))
		size += FRAME_EXTRA_SIZE;
	if (MAY_HAVE_FPU && !(code & EXC_RETURN_FTYPE))
		size += FRAME_FP_SIZE + ((code & EXC_RETURN_S) && stacks_all_fp_registers()
						 ? FRAME_SECURE_FP_SIZE
						 : 0);
	return size;
}

INTERNAL stop_t arch_boundary_rule(unspool_addr pc, struct rule *rule)
{
	stop_t stop = check_exc_return(pc);
	unspool_addr slot = first_slot(pc) - frame_size(pc);

	if (stop)
		return stop;
	if (is_on_process_stack(pc))
		rule->cfa_column = COLUMN_PSP;
	rule->cfa_offset = frame_size(pc);
	rule->return_column = COLUMN_PC;
	rule->caller.interrupted = true;
	for (const uint8_t *column = first_stacked(pc); column != STACKED_END; slot += WORD_SIZE)
		set_column(&rule->caller, *column++, HOW_OFFSET, slot);
	return UNSPOOL_STOP_NONE;
}

#if UNSPOOL_ARCH_CLEANS_CACHE
/* In a fault the MPU is off, so that even memory which it made uncached is written back late. */
INTERNAL void arch_clean_cache(const void *line)
{
	if ((MAY_WRITE_UNPRIVILEGED && !is_privileged()) || !(SCB_CCR & CCR_DC))
		return;
	__asm__ __volatile__("dsb" ::: "memory");
	SCB_DCCMVAC = (uint32_t)line;
	__asm__ __volatile__("dsb" ::: "memory");
}
#endif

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
