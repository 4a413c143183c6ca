// SPDX-License-Identifier: MIT
#include "scheduler.h"

#define STATUS_MIE	0x0008
#define STATUS_NEW_TASK 0x1880
#define ECALL_SIZE	4
#define TICK		(2000 * TICKS_PER_INSTRUCTION)

NORETURN void enter_first_task(void);

static void (*volatile pending_handler)(void);

uintptr_t *pxPortInitialiseStack(uintptr_t *top, void (*entry)(void *), void *argument)
{
	uintptr_t *context = top - SLOTS;

	context[0] = (uintptr_t)entry;
	context[SLOT_STATUS] = STATUS_NEW_TASK;
	context[SLOT_RA] = (uintptr_t)configTASK_RETURN_ADDRESS;
	context[SLOT_X(UNSPOOL_REG_A0)] = (uintptr_t)argument;
	return context;
}

uintptr_t saved_pc(const TCB_t *task)
{
	return task->pxTopOfStack[0];
}

static void schedule_tick(void)
{
	CLINT_MTIMECMP[0] = (uint32_t)CLINT_MTIME + TICK;
	CLINT_MTIMECMP[1] = 0;
}

void stop_ticks(void)
{
	CLINT_MTIMECMP[1] = NEVER_HIGH;
}

void run_first_task(void)
{
	CSR(c, "mstatus", STATUS_MIE);
	CSR(w, "mtvec", unspool_freertos_trap);
	schedule_tick();
	enter_first_task();
}

/* Returns the function that the handler is to call. */
__attribute__((__used__)) uintptr_t sort_trap(void)
{
	uintptr_t cause;

	__asm__ __volatile__("csrr %0, mcause" : "=r"(cause));
	if (cause == CAUSE_SOFTWARE)
		return (uintptr_t)on_software_interrupt;
	if (cause == CAUSE_TIMER)
		schedule_tick();
	else
		pxCurrentTCB->pxTopOfStack[0] += ECALL_SIZE;
	return (uintptr_t)vTaskSwitchContext;
}

TRACED void on_software_interrupt(void)
{
	TRUTH_TRAP(saved_pc(pxCurrentTCB));

	CLINT_MSIP(0) = 0;
	pending_handler();
	pending_handler = NULL;
}

TRACED void interrupt(void (*handler)(void))
{
	TRUTH;

	pending_handler = handler;
	CLINT_MSIP(0) = 1;
	while (pending_handler)
		continue;
}
