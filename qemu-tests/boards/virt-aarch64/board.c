// SPDX-License-Identifier: MIT
#include "truth.h"

#define GICD_CTLR	 DEVICE(0x08000000)
#define GICD_ISENABLER	 DEVICE(0x08000100)
#define GICD_SGIR	 DEVICE(0x08000f00)
#define SGI_TO_OTHERS	 (1 << 24)
#define GICC_CTLR	 DEVICE(0x08010000)
#define GICC_PMR	 DEVICE(0x08010004)
#define IRQ_TIMER	 27
#define VECTOR_IS_IRQ(n) ((n) % 4 == 1)

#define PSCI_CPU_ON	  0xc4000003
#define PSCI_SYSTEM_OFF	  0x84000008
#define PSCI_SYSTEM_RESET 0x84000009

/* The timer runs at 62.5 MHz, and with -icount shift=4 an instruction takes one tick. */
#define TIMER_TICKS 300

static void (*volatile next_handler)(void);

static void call_psci(uintptr_t function, uintptr_t cpu, uintptr_t entry)
{
	__asm__ __volatile__("mov x0, %0; mov x1, %1; mov x2, %2; smc #0"
			     :
			     : "r"(function), "r"(cpu), "r"(entry)
			     : "x0", "x1", "x2", "x3", "memory");
}

void board_exit(void)
{
	for (;;)
		call_psci(PSCI_SYSTEM_OFF, 0, 0);
}

void board_reset(void)
{
	for (;;)
		call_psci(PSCI_SYSTEM_RESET, 0, 0);
}

__attribute__((__used__)) void enable_interrupts(void)
{
	GICD_ISENABLER = 1 << IRQ_TIMER;
	GICC_PMR = 0xff;
	GICD_CTLR = 1;
	GICC_CTLR = 1;
}

void board_start_second_cpu(void (*entry)(void))
{
	second_entry = entry;
	call_psci(PSCI_CPU_ON, 1, (uintptr_t)_start);
}

void board_stop_other_cpu(void)
{
	GICD_SGIR = SGI_TO_OTHERS;
}

void board_timer(void (*handler)(void))
{
	next_handler = handler;
	enable_interrupts();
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

	if (VECTOR_IS_IRQ(frame->vector) && board_cpu()) {
		stop_this_cpu(frame);
	} else if (VECTOR_IS_IRQ(frame->vector) || (class == CLASS_SVC && next_handler)) {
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
