// SPDX-License-Identifier: MIT
/* From the fault entry to the panic path: how much of the processor's frame can be believed. */
#include "../../../core/base/rule.h"
#include "native.h"

#define CFSR_BAD_FRAME (CFSR_MSTKERR | CFSR_STKERR | CFSR_MUNSTKERR | CFSR_UNSTKERR | CFSR_INVPC)

#define TT_SECURE (1U << 22)

/* Returns the limit of the stack that holds the frame. */
static uint32_t find_frame(struct unspool_exception *exception, uint32_t limit)
{
#if IS_SECURE_BUILD
	/* By default non-secure code escalates to the secure HardFault. See it from its own side.
	 */
	if (!(exception->exc_return & EXC_RETURN_S)) {
		exception->exc_return &= ~(EXC_RETURN_ES | EXC_RETURN_SPSEL);
		exception->msp = READ_SPECIAL(msp_ns);
		exception->psp = READ_SPECIAL(psp_ns);
		if ((exception->exc_return & EXC_RETURN_MODE) &&
		    (READ_SPECIAL(control_ns) & CONTROL_SPSEL))
			exception->exc_return |= EXC_RETURN_SPSEL;
#if HAS_FAULT_STATUS
		return exception->exc_return & EXC_RETURN_SPSEL ? READ_SPECIAL(psplim_ns)
								: READ_SPECIAL(msplim_ns);
#else
		return 0;
#endif
	}
#endif
#if HAS_STACK_LIMITS
	if (exception->exc_return & EXC_RETURN_SPSEL)
		return READ_SPECIAL(psplim);
#endif
	(void)exception;
	return limit;
}

/* Nothing that the frame would hold is known. A scan of the stack can still find the callers. */
static void lose_frame(struct unspool_regs *regs)
{
	regs->held &= UNSPOOL_PRESERVED | 1U << UNSPOOL_REG_SP;
	unspool_regs_set_pc(regs, UNSPOOL_PC_UNKNOWN, true);
	regs->unsure = true;
}

/* Did the processor decline to write the frame at all? */
static bool is_frame_refused(const struct unspool_exception *exception, uint32_t frame,
			     uint32_t limit, uint32_t cfsr)
{
#if IS_SECURE_BUILD
	uint32_t attributes;

	__asm__("tt %0, %1" : "=r"(attributes) : "r"(frame));
	if (!(exception->exc_return & EXC_RETURN_S) && (attributes & TT_SECURE))
		return true;
#endif
	(void)exception;
	/* SP stops at a limit that the frame would cross. */
	return frame == limit && limit && HAS_STACK_LIMITS &&
	       (!HAS_FAULT_STATUS || (cfsr & CFSR_STKOF));
}

void unspool_fault(struct unspool_exception *exception, uint32_t main_limit)
{
	uint32_t limit = find_frame(exception, main_limit);
	uint32_t frame = exception->exc_return & EXC_RETURN_SPSEL ? exception->psp : exception->msp;
	struct unspool_cause cause;
	struct unspool_regs regs;
	bool refused, damaged, vouched;

	unspool_read_cause(&cause);
	refused = is_frame_refused(exception, frame, limit, cause.detail);
	damaged = HAS_FAULT_STATUS && (cause.detail & CFSR_BAD_FRAME);
	/* A frame that was written can be read, even where an overflow has left the declared stack.
	 */
	vouched = HAS_FAULT_STATUS && !refused && !damaged;

	/* SP is in an MPU guard, which may lie within memory that was declared readable. */
	if (damaged && (cause.detail & CFSR_MSTKERR)) {
		MPU_CTRL = 0;
		__asm__ __volatile__("dsb\n\tisb" ::: "memory");
	}
	if (unspool_regs_from_exception(&regs, vouched ? NULL : &unspool_port.space, exception) &&
	    damaged) {
		/* Some of its words may have been written. */
		regs.unsure = true;
		if ((regs.value[COLUMN_STATUS] & (XPSR_THUMB | XPSR_RESERVED)) != XPSR_THUMB)
			lose_frame(&regs);
	}
	if (refused) {
		unspool_regs_set(&regs, UNSPOOL_REG_SP, frame);
		lose_frame(&regs);
	}
	unspool_panic_at(NULL, &regs, &cause);
}
