// SPDX-License-Identifier: MIT
/* Stops at every instruction: of the workload, of a task switch, and of the entry stub. */
#include "kernel.h"
#include "step.h"

void regs_at_stop(struct unspool_regs *regs, const struct unspool_trap_frame *frame)
{
	unspool_regs_from_trap(regs, frame);
	unspool_regs_set(regs, UNSPOOL_REG_STATUS, KERNEL_STATUS);
}

static void check_step(const struct unspool_trap_frame *frame)
{
	static const uint8_t saved[] = { BOARD_SAVED_REGS };
	struct unspool_regs regs;
	struct step_state state;

	state.pc = frame->pc;
	state.sp = frame_reg(frame, UNSPOOL_REG_SP);
	for (size_t i = 0; i < BOARD_SAVED_COUNT; i++)
		state.saved[i] = frame_reg(frame, saved[i]);
	regs_at_stop(&regs, frame);
	step_check(&state, &regs);
}

void board_step_start(void)
{
	/* Each stop then overwrites whatever lies below SP. */
	if (!HAS_MONITOR)
		use_one_stack();
	observe_steps(check_step);
}

void board_step_stop(void)
{
	observe_steps(NULL);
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
			.saved[1] = (uintptr_t)second_task,
		};

		board_task_init(&second, stack, second_task);
		step_task(stack, &start);
	}
	for (int round = 0; round < 2; round++)
		switch_stacks(&first.sp, second.sp);
}

#if HAS_MONITOR
/* While the trap's PC is only in a system register, the walk must say that it is lost. */
#define MAX_BLIND_STOPS 14
#define MIN_STUB_STOPS	35

static uintptr_t before[UNSPOOL_GENERAL_REGS], found_pc, resumed_pc;
static bool returning;
static unsigned blind_stops, true_stops;

static void check_interrupted(struct unspool_cursor *cursor, struct unspool_frame *frame)
{
	if (!found_pc)
		found_pc = frame->pc;
	CHECK(frame->interrupted && frame->pc == found_pc);
	for (unsigned n = FIRST_REG; n < UNSPOOL_GENERAL_REGS; n++) {
		unspool_addr value;

		CHECK(unspool_reg(cursor, n, &value) == UNSPOOL_REG_KNOWN && value == before[n]);
	}
	do
		CHECK(frame->sure);
	while (unspool_next(cursor, frame));
	CHECK(unspool_why(cursor).why == UNSPOOL_STOP_COMPLETE);
	true_stops++;
}

static void check_stub(const struct unspool_trap_frame *trap)
{
	struct unspool_cursor cursor;
	struct unspool_frame frame;
	struct unspool_self self;
	struct unspool_regs regs;

	if (returning)
		resumed_pc = trap->pc;
	returning = is_trap_return(trap->pc);
	if (trap->pc < (uintptr_t)trap_entry || trap->pc >= (uintptr_t)trap_entry_end) {
		for (unsigned n = FIRST_REG; !blind_stops && n < UNSPOOL_GENERAL_REGS; n++)
			before[n] = frame_reg(trap, n);
		return;
	}
	regs_at_stop(&regs, trap);
	unspool_start(&cursor, unspool_self(&self), &regs, NULL);
	unspool_next(&cursor, &frame);
	if (unspool_next(&cursor, &frame)) {
		check_interrupted(&cursor, &frame);
	} else {
		CHECK(unspool_why(&cursor).why == UNSPOOL_STOP_LOST_REGISTER ||
		      unspool_why(&cursor).why == UNSPOOL_STOP_NO_RETURN_ADDRESS);
		blind_stops++;
	}
}

static void do_nothing(void)
{
}

static void step_through_stub(void)
{
	observe_steps(check_stub);
	board_interrupt(do_nothing);
	observe_steps(NULL);
	say("stub: %u stops true, %u blind\n", (uintptr_t)true_stops, (uintptr_t)blind_stops);
	CHECK(found_pc == resumed_pc);
	CHECK(true_stops >= MIN_STUB_STOPS && blind_stops <= MAX_BLIND_STOPS);
}

SCENARIO(every_instruction_of_a_stub_that_changes_stack)
{
	TRUTH;

	step_through_stub();
}

SCENARIO(every_instruction_of_a_stub_on_the_same_stack)
{
	TRUTH;

	use_one_stack();
	step_through_stub();
}
#endif
