// SPDX-License-Identifier: MIT
/* Software step, taken to EL2. A hypervisor call turns it on. */
#include "kernel.h"
#include "step.h"

#define MDCR_TDE      (1 << 8)
#define MDSCR_SS      (1 << 0)
#define MDSCR_KDE     (1 << 13)
#define SPSR_NO_DEBUG (1 << 9)
#define SPSR_SS	      (1 << 21)

#define BL	 0x94000000
#define BL_MASK	 0xfc000000
#define BLR	 0xd63f0000
#define BLR_MASK 0xfffffc1f

static void (*volatile step_observer)(const struct unspool_trap_frame *frame);

__attribute__((__used__)) void on_step(struct unspool_trap_frame *frame)
{
	void (*observer)(const struct unspool_trap_frame *) = step_observer;

	if (observer)
		observer(frame);
	SET_REGISTER("mdcr_el2", observer ? MDCR_TDE : 0);
	SET_REGISTER("mdscr_el1", observer ? MDSCR_SS | MDSCR_KDE : 0);
	frame->spsr |= SPSR_SS;
	if (BOARD_LEVEL == 2)
		frame->spsr &= ~(uintptr_t)SPSR_NO_DEBUG;
}

void observe_steps(void (*observer)(const struct unspool_trap_frame *frame))
{
	step_observer = observer;
	if (!observer)
		return;
	/* Stay on the interrupted stack, and so overwrite whatever lies below its SP. */
	if (BOARD_LEVEL == 2)
		use_one_stack();
	__asm__ __volatile__("hvc #0" : : : "memory");
}

static void check_step(const struct unspool_trap_frame *frame)
{
	static const uint8_t saved[] = { BOARD_SAVED_REGS };
	struct unspool_regs regs;
	struct step_state state;

	state.pc = frame->pc;
	state.sp = frame->sp;
	for (size_t i = 0; i < BOARD_SAVED_COUNT; i++)
		state.saved[i] = frame->x[saved[i]];
	unspool_regs_from_trap(&regs, frame);
	/* Seen from EL2 the kernel at EL1 is a stranger, whose stack is not walked. */
	unspool_regs_set(&regs, UNSPOOL_REG_STATUS, frame->spsr);
	step_check(&state, &regs);
}

void board_step_start(void)
{
	observe_steps(check_step);
}

void board_step_stop(void)
{
	observe_steps(NULL);
}

enum board_instruction board_decode(uintptr_t pc, unsigned *size)
{
	uint32_t insn = *(const uint32_t *)pc;

	*size = sizeof(insn);
	return (insn & BL_MASK) == BL || (insn & BLR_MASK) == BLR ? BOARD_CALL : BOARD_OTHER;
}

static struct board_task first, second;

static TRACED void second_task(void)
{
	for (uintptr_t round = 0;; round = opaque(round + 1))
		switch_stacks(&second.sp, first.sp);
}

void board_workload(void)
{
	if (!second.sp) {
		struct unspool_range stack = board_guarded_stack();
		const struct step_state start = {
			.pc = (uintptr_t)task_start,
			.sp = stack.end,
			.saved = { (uintptr_t)second_task },
		};

		board_task_init(&second, stack, second_task);
		step_task(stack, &start);
	}
	for (int round = 0; round < 2; round++)
		switch_stacks(&first.sp, second.sp);
}
