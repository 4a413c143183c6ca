// SPDX-License-Identifier: MIT
/* The registers of a task on Cortex-M, where the processor saves half and the kernel the rest. */
#include "../../arch/cortex-m/native/native.h"

#define TASK_EXC_RETURN (EXC_RETURN | EXC_RETURN_MODE)
#define XPSR_EXCEPTION	0x1ffU
#define CFSR_UNSTACKED	(CFSR_MSTKERR | CFSR_STKERR | CFSR_MUNSTKERR | CFSR_UNSTKERR)

UNSPOOL_API bool unspool_rtos_context(struct unspool_regs *regs, const void *r4_r11,
				      const void *frame, uint32_t exc_return)
{
	struct unspool_range memory = UNSPOOL_RANGE(frame, (unspool_addr)frame + FRAME_BASIC_SIZE);
	struct unspool_exception saved;

	saved.exc_return = exc_return | EXC_RETURN_SPSEL;
	saved.psp = memory.start;
	if ((exc_return & TASK_EXC_RETURN) == TASK_EXC_RETURN &&
	    unspool_rtos_check(r4_r11, sizeof(saved.r4_r11)) &&
	    unspool_rtos_check(frame, FRAME_BASIC_SIZE)) {
		copy_bytes(saved.r4_r11, r4_r11, sizeof(saved.r4_r11));
		if (load_exception(regs, NULL, &memory, &saved) &&
		    (regs->value[COLUMN_STATUS] & (XPSR_THUMB | XPSR_EXCEPTION)) == XPSR_THUMB)
			return true;
		/* A task that was preempted in secure code has no frame here, as its walk will say.
		 */
		if (MAY_BE_ARMV8M && check_exc_return(exc_return) == UNSPOOL_STOP_SECURE)
			return true;
	}
	clear_regs(regs);
	set_column(regs, COLUMN_SP, HOW_VALUE, memory.start);
	return false;
}

UNSPOOL_API void unspool_rtos_fault(struct unspool_regs *regs,
				    const struct unspool_exception *exception,
				    const struct unspool_cause *cause)
{
	bool in_task = is_on_process_stack(exception->exc_return);
	uint32_t frame = in_task ? exception->psp : exception->msp,
		 status = cause ? cause->detail : 0;
	struct unspool_range memory = { 0, 0 };
	bool refused = false;

#if HAS_STACK_LIMITS
	/* SP stops at a limit that the frame would cross. */
	refused = status & CFSR_STKOF && in_task && frame == READ_SPECIAL(psplim);
#endif
	if (!refused && !(status & CFSR_UNSTACKED) &&
	    unspool_rtos_check((const void *)frame, FRAME_BASIC_SIZE))
		memory.end = (unspool_addr)-1;
	load_exception(regs, NULL, &memory, exception);
	if (refused)
		regs->value[COLUMN_SP] = frame;
}
