// SPDX-License-Identifier: MIT
#include "scheduler.h"

#define VECTOR_SVC	11
#define VECTOR_PENDSV	14
#define VECTOR_SYSTICK	15
#define VECTORS		(16 + BOARD_INTERRUPT_LEVELS)
#define LOWEST_PRIORITY 0xffff0000 /* for PendSV and SysTick */
#define TICK_CYCLES	50000

void PendSV_Handler(void), resume_task(void);

uintptr_t *pxPortInitialiseStack(uintptr_t *top, LIMIT(uintptr_t *limit) void (*entry)(void *),
				 void *argument)
{
	struct hardware_frame *frame = (struct hardware_frame *)top - 1;
	uintptr_t *context = (uintptr_t *)frame - SAVED_SIZE / 4;

	frame->r0 = (uintptr_t)argument;
	frame->lr = (uintptr_t)configTASK_RETURN_ADDRESS;
	frame->pc = board_code_address((uintptr_t)entry);
	frame->xpsr = XPSR_THUMB;
#ifdef SAVED_EXC_RETURN
	context[SAVED_EXC_RETURN / 4] = EXC_RETURN_TO_TASK;
#endif
#ifdef portHAS_STACK_OVERFLOW_CHECKING
	context[0] = (uintptr_t)limit;
#endif
	return context;
}

uintptr_t saved_pc(const TCB_t *task)
{
	const struct hardware_frame *frame;

	(void)task;
	__asm__ __volatile__("mrs %0, psp" : "=r"(frame));
	return frame->pc;
}

static void tick(void)
{
	ICSR = ICSR_PENDSVSET;
}

void run_first_task(void)
{
	static volatile uintptr_t vectors[VECTORS] __attribute__((__aligned__(256)));

	for (unsigned n = 1; n < VECTORS; n++)
		vectors[n] = REGISTER(VTOR + 4 * n);
	vectors[VECTOR_SVC] = (uintptr_t)resume_task;
	vectors[VECTOR_PENDSV] = (uintptr_t)PendSV_Handler;
	vectors[VECTOR_SYSTICK] = (uintptr_t)tick;
	VTOR = (uintptr_t)vectors;
	SHPR3 = LOWEST_PRIORITY;
	SYST_RVR = TICK_CYCLES;
	SYST_CVR = 0;
	SYST_CSR = SYST_RUN;
	for (;;)
		__asm__ __volatile__("svc 0" ::: "memory");
}

void stop_ticks(void)
{
	SYST_CSR = 0;
}

TRACED void interrupt(void (*handler)(void))
{
	TRUTH;

	board_interrupt(handler);
}
