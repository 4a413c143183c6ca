// SPDX-License-Identifier: MIT
/* From the fault entry to the panic path: how much of the processor's frame can be believed. */
#include "native.h"

#define CFSR_NO_FRAME (CFSR_MSTKERR | CFSR_STKERR | CFSR_MUNSTKERR | CFSR_UNSTKERR)

static uint32_t mpu_before_fault;

INTERNAL void restore_machine(void)
{
	if (mpu_before_fault && is_privileged())
		MPU_CTRL = mpu_before_fault;
	mpu_before_fault = 0;
}

#if HAS_FAULT_ENTRY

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
	if (is_on_process_stack(exception->exc_return))
		return READ_SPECIAL(psplim);
#endif
	(void)exception;
	return limit;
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

/*
 * A fault inside HardFault would lock the processor up, and the report calls hooks that may fault.
 * So this returns from the exception, by a frame of its own making, to the next instruction. The
 * mode is that of the interrupted code, since the processor knows which handlers are still active.
 */
static void leave_exception(uint32_t exc_return)
{
	register uint32_t status __asm__("r3") =
		XPSR_THUMB | (exc_return & EXC_RETURN_MODE ? 0 : EXCEPTION_SVCALL);

	exc_return = (exc_return | EXC_RETURN_FTYPE) & ~EXC_RETURN_SPSEL;
	if (MAY_BE_ARMV8M)
		exc_return = (exc_return & ~EXC_RETURN_S) | EXC_RETURN_DCRS |
			     (exc_return & EXC_RETURN_ES ? EXC_RETURN_S : 0);
	SCB_SCR = 0; /* or it may sleep on the way out */
	__asm__ __volatile__("	msr	control, %2\n"
			     "	adr	r2, 1f\n"
			     "	push	{r2, r3}\n"
			     "	sub	sp, #24\n"
			     "	bx	%1\n"
			     "	.balign	4\n"
			     "1:"
			     : "+r"(status)
			     : "l"(exc_return), "l"(0)
			     : "r0", "r1", "r2", "r12", "lr", "cc", "memory");
}

void unspool_fault(uint32_t main_limit, struct unspool_exception *exception)
{
	uint32_t exc_return = exception->exc_return, limit = find_frame(exception, main_limit);
	uint32_t frame =
		is_on_process_stack(exception->exc_return) ? exception->psp : exception->msp;
	struct unspool_cause cause;
	struct unspool_stack memory;
	struct unspool_regs regs;
	unsigned cpu;
	bool refused;

	unspool_read_cause(&cause);
	if (HAS_FAULT_STATUS)
		SCB_CFSR = cause.detail; /* so that a second fault shows only its own causes */
	/* HardFault runs without the MPU, and a guard may lie within memory that was declared. */
	if (CALLS(recover))
		mpu_before_fault = MPU_CTRL;
	MPU_CTRL = 0;

	/* A frame that was written can be read, even where an overflow has left the declared stack.
	 */
	refused = is_frame_refused(exception, frame, limit, cause.detail);
	memory.range.start = 0;
	memory.range.end = refused || cause.detail & CFSR_NO_FRAME ? 0 : (unspool_addr)-1;
	if (!refused &&
	    (!HAS_FAULT_STATUS || (cause.detail & (CFSR_INVPC | CFSR_NO_FRAME)) == CFSR_INVPC))
		find_memory(&unspool_port.space, frame, &memory);
	load_exception(&regs, NULL, &memory.range, exception);
	if (refused)
		regs.value[COLUMN_SP] = frame;
	/* After a bad exception return, what is there may be no frame at all. */
	regs.unsure |= HAS_FAULT_STATUS && cause.detail & CFSR_INVPC;

	/* Where cores take turns, a hook has to say which this is before anything can be noted. */
	if (HAS_SMP && cause.code != EXCEPTION_NMI)
		leave_exception(exc_return);
	cpu = this_cpu();
	/* An NMI that is still asserted comes straight back, and the report then runs inside it. */
	if ((note_panic(cpu, NULL, &regs, &cause) || cause.code != EXCEPTION_NMI) &&
	    (!HAS_SMP || cause.code == EXCEPTION_NMI))
		leave_exception(exc_return);
	run_panic(cpu);
}
#endif
