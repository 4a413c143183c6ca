// SPDX-License-Identifier: MIT
#include "truth.h"

#define GICD_CTLR	 DEVICE(0x08000000)
#define GICD_ISENABLER	 DEVICE(0x08000100)
#define GICC_CTLR	 DEVICE(0x08010000)
#define GICC_PMR	 DEVICE(0x08010004)
#define IRQ_TIMER	 27
#define VECTOR_IS_IRQ(n) ((n) % 4 == 1)

#define PSCI_SYSTEM_OFF	  0x84000008
#define PSCI_SYSTEM_RESET 0x84000009

/* The timer runs at 62.5 MHz, and with -icount shift=4 an instruction takes one tick. */
#define TIMER_TICKS 300

static void (*volatile next_handler)(void);

static NORETURN void call_psci(uintptr_t function)
{
	for (;;)
		__asm__ __volatile__("mov x0, %0; smc #0" : : "r"(function) : "x0", "memory");
}

void board_exit(void)
{
	call_psci(PSCI_SYSTEM_OFF);
}

void board_reset(void)
{
	call_psci(PSCI_SYSTEM_RESET);
}

void board_timer(void (*handler)(void))
{
	next_handler = handler;
	GICD_ISENABLER = 1 << IRQ_TIMER;
	GICC_PMR = 0xff;
	GICD_CTLR = 1;
	GICC_CTLR = 1;
	SET_REGISTER("cntv_tval_el0", TIMER_TICKS);
	SET_REGISTER("cntv_ctl_el0", 1);
}

TRACED void board_interrupt(void (*handler)(void))
{
	TRUTH;

	next_handler = handler;
	__asm__ __volatile__("svc #0" : : : "memory");
}

__attribute__((__used__)) TRACED void board_trap(struct unspool_trap_frame *frame)
{
	unsigned class = ESR_CLASS(frame->esr);

	if (VECTOR_IS_IRQ(frame->vector) || (class == CLASS_SVC && next_handler)) {
		TRUTH_TRAP(frame->pc);
		void (*handler)(void) = next_handler;

		next_handler = NULL;
		SET_REGISTER("cntv_ctl_el0", 0);
		handler();
	} else if (exception_handler) {
		TRUTH;

		exception_handler(frame);
	} else if (class == CLASS_STEP || frame->esr == ESR_START_STEPPING) {
		step_keeping_vectors(frame);
	} else {
		unspool_panic_trap(frame);
	}
}
