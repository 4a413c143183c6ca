// SPDX-License-Identifier: MIT
#include "truth.h"

#define DEVICE(address)	 (*(volatile uint32_t *)(address))
#define UART_DATA	 DEVICE(0x09000000)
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

#define SWITCH_SIZE 112

const struct unspool_stack board_stacks[] = {
	UNSPOOL_STACK(main_stack, "main"),
	UNSPOOL_STACK(trap_stack, "trap"),
	UNSPOOL_STACK(guarded_stack, "guarded"),
};

void (*exception_handler)(struct unspool_trap_frame *frame);
static void (*volatile next_handler)(void);

void board_write(const char *text, size_t size)
{
	while (size--)
		UART_DATA = (uint8_t)*text++;
}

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

struct unspool_range board_guarded_stack(void)
{
	return board_stacks[2].range;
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

static NORETURN void fault(const struct unspool_trap_frame *frame)
{
	struct unspool_cause cause;
	struct unspool_regs regs;

	unspool_regs_from_trap(&regs, frame);
	unspool_cause_from_trap(&cause, frame);
	unspool_panic_at(NULL, &regs, &cause);
}

/* Only the test kernel steps. */
__attribute__((__weak__, __used__)) void on_step(struct unspool_trap_frame *frame)
{
	fault(frame);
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
		exception_handler(frame);
	} else if (class == CLASS_STEP || class == CLASS_HVC) {
		step_keeping_vectors(frame);
	} else {
		fault(frame);
	}
}

void board_task_init(struct board_task *task, struct unspool_range stack, void (*entry)(void))
{
	struct unspool_switch_frame *frame = (void *)(stack.end - SWITCH_SIZE);

	*frame = (struct unspool_switch_frame){
		.x19_to_x29[0] = (uintptr_t)entry,
		.sp = stack.end,
		.lr = (uintptr_t)task_start,
	};
	task->sp = (uintptr_t)frame;
}

TRACED void board_switch(struct board_task *from, struct board_task *to)
{
	TRUTH;

	switch_stacks(&from->sp, to->sp);
}

bool board_task_regs(const struct unspool_space *space, const struct board_task *task,
		     struct unspool_regs *regs)
{
	struct unspool_switch_frame frame;

	if (!unspool_read(space, task->sp, &frame, sizeof(frame)))
		return false;
	unspool_regs_from_switch(regs, &frame);
	return true;
}
