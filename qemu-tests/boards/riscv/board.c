// SPDX-License-Identifier: MIT
#include "truth.h"

#define FINISHER       DEVICE(uint32_t, 0x100000)
#define FINISHER_PASS  0x5555
#define FINISHER_RESET 0x7777

#define CSR_STIMECMP  "0x14d"
#define CSR_STIMECMPH "0x15d"
#define MODE_BIT      (1 << MODE_NUMBER) /* interrupt enable in status, software interrupt in ip */

#define TIMER_TICKS (300 * TICKS_PER_INSTRUCTION)

static void (*volatile software_handler)(void), (*volatile timer_handler)(void);

/* No WFI: an idle clock would leap to the far-off time that the timer is set to. */
static NORETURN void finish(uint32_t how)
{
	FINISHER = how;
	for (;;)
		continue;
}

void board_exit(void)
{
	finish(FINISHER_PASS);
}

void board_reset(void)
{
	finish(FINISHER_RESET);
}

/* The upper word goes last, so that no time in between is due. */
static void set_timer(uint64_t when)
{
	if (!BOARD_SUPERVISOR) {
		CLINT_MTIMECMP[0] = (uint32_t)when;
		CLINT_MTIMECMP[1] = (uint32_t)(when >> 32);
		return;
	}
	CSR(w, CSR_STIMECMP, when);
	if (__riscv_xlen == 32)
		CSR(w, CSR_STIMECMPH, when >> 32);
}

void board_timer(void (*handler)(void))
{
	timer_handler = handler;
	set_timer(CLINT_MTIME + TIMER_TICKS);
}

UNSPOOL_INLINE void set_software_interrupt(bool pending)
{
	if (BOARD_SUPERVISOR)
		CSR(w, "sip", pending * MODE_BIT);
	else
		CLINT_MSIP(0) = pending;
}

TRACED void board_interrupt(void (*handler)(void))
{
	TRUTH;

	software_handler = handler;
	CSR(s, MODE_NAME "status", MODE_BIT);
	set_software_interrupt(true);
	while (software_handler)
		continue;
}

/* A software interrupt wakes the second hart, and the next one stops it. */
void board_start_second_cpu(void (*entry)(void))
{
	second_entry = entry;
	CLINT_MSIP(1) = 1;
}

void board_stop_other_cpu(void)
{
	CLINT_MSIP(1) = 1;
}

__attribute__((__used__)) TRACED void board_trap(struct unspool_trap_frame *frame)
{
	if (frame->cause == CAUSE_TIMER && !timer_handler) {
		on_step(frame);
	} else if (frame->cause == CAUSE_TIMER) {
		TRUTH_TRAP(frame->pc);

		set_timer(NEVER);
		timer_handler();
	} else if (frame->cause == CAUSE_SOFTWARE && board_cpu()) {
		stop_this_cpu(frame);
	} else if (frame->cause == CAUSE_SOFTWARE) {
		TRUTH_TRAP(frame->pc);
		void (*handler)(void) = software_handler;

		software_handler = NULL;
		set_software_interrupt(false);
		handler();
	} else if (exception_handler) {
		TRUTH;

		exception_handler(frame);
	} else {
		unspool_panic_trap(frame);
	}
}
