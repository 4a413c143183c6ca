// SPDX-License-Identifier: MIT
/*
 * At every instruction, compares a whole walk with a shadow stack. That is kept by watching calls
 * and returns, and holds the PC, SP and callee-saved registers that each caller will see again.
 */
#include "kernel.h"
#include "shadow.h"

#define SHADOW_DEPTH (sizeof(uintptr_t) == 8 ? 48 : 20)
#define SHADOW_TASKS 2

static struct shadow {
	struct unspool_range stack; /* empty for the task that started stepping */
	unsigned depth;
	struct shadow_frame frames[SHADOW_DEPTH];
} first_shadow, *shadows[SHADOW_TASKS] = { &first_shadow }, *shadow = &first_shadow;

static struct step_state previous;
static bool trapped;

static struct unspool_self self;
static const struct unspool_space *space;
static uintptr_t workload_entry;

static const uint8_t saved_regs[] = { BOARD_SAVED_REGS };
static uint8_t visited[BOARD_TEXT_UNITS / 8];
static uintptr_t verdicts[VERDICT_COUNT], addresses;
uintptr_t step_count;

/* The frames under the workload, of which only the PCs are known. */
static uintptr_t base[TRUTH_DEPTH];
static unsigned base_depth;

static void push(enum shadow_kind kind, const struct step_state *state, unsigned size)
{
	struct shadow_frame *frame = &shadow->frames[shadow->depth];

	if (shadow->depth++ == SHADOW_DEPTH) {
		say("FAIL the shadow stack is full at %x\n", state->pc);
		kernel_next();
	}
	frame->kind = kind;
	frame->state = *state;
	frame->state.pc += size;
}

static const struct shadow_frame *top(void)
{
	return shadow->depth ? &shadow->frames[shadow->depth - 1] : NULL;
}

bool step_is_checking(void)
{
	return first_shadow.depth;
}

void step_trap(void)
{
	push(SHADOW_TRAP, &previous, 0);
	trapped = true;
}

void step_task(struct unspool_range stack, const struct step_state *first)
{
	static struct shadow second;

	second.stack = stack;
	second.depth = 1;
	second.frames[0].kind = SHADOW_CALL;
	second.frames[0].state = *first;
	shadows[1] = &second;
}

static void follow_task_switch(uintptr_t sp)
{
	const struct shadow *other = shadows[1];

	if (other && sp >= other->stack.start && sp <= other->stack.end)
		shadow = shadows[1];
	else if (first_shadow.depth && sp <= first_shadow.frames[0].state.sp &&
		 first_shadow.frames[0].state.sp - sp < BOARD_TASK_STACK_SIZE)
		shadow = &first_shadow;
}

/* A helper that has overwritten its return address can only say where its caller will resume. */
static uintptr_t promised_pc;

static void follow_helper(enum board_instruction last, const struct step_state *now)
{
	if (last != BOARD_RETURN)
		return;
	CHECK(!promised_pc || promised_pc == now->pc);
	promised_pc = 0;
	shadow->depth--;
}

/* Brings the shadow stack up to date with the instruction that has just run. */
static void follow(const struct step_state *now)
{
	unsigned size = 0;
	enum board_instruction last = trapped ? BOARD_OTHER : board_decode(previous.pc, &size);
	bool called = last == BOARD_CALL || last == BOARD_HELPER_CALL;

	follow_task_switch(now->sp);
	if (called && now->pc == previous.pc + size && now->sp == previous.sp)
		return;
	if (called && (first_shadow.depth || now->pc == workload_entry))
		push(last == BOARD_CALL ? SHADOW_CALL : SHADOW_HELPER, &previous, size);
	else if (top() && top()->kind == SHADOW_HELPER)
		follow_helper(last, now);
	else if (top() && top()->state.pc == now->pc &&
		 top()->state.sp + (last == BOARD_POPPING_RETURN ? size : 0) == now->sp)
		shadow->depth--;
}

static struct finding finding;

/* Keeps the first of the worst things that one walk shows. */
static void find(enum verdict verdict, const char *what, const struct unspool_frame *frame)
{
	if (verdict > finding.verdict)
		finding = (struct finding){ verdict, what, frame->number };
}

static void compare_frame(const struct unspool_cursor *cursor, const struct unspool_frame *frame,
			  const struct shadow_frame *truth)
{
	if (truth->kind == SHADOW_HELPER && frame->interrupted &&
	    (!promised_pc || promised_pc == frame->pc))
		promised_pc = frame->pc;
	else if (frame->pc != truth->state.pc || frame->interrupted != (truth->kind == SHADOW_TRAP))
		find(VERDICT_WRONG, "pc", frame);
	if (truth->kind == SHADOW_HELPER)
		return;
	if (frame->sp != truth->state.sp)
		find(VERDICT_WRONG, "sp", frame);
	for (size_t i = 0; i < BOARD_SAVED_COUNT; i++) {
		unspool_addr value;

		if (unspool_reg(cursor, saved_regs[i], &value) != UNSPOOL_REG_KNOWN)
			find(VERDICT_CUT, "register", frame);
		else if (value != truth->state.saved[i])
			find(VERDICT_WRONG, "register", frame);
	}
}

static void compare_walk(const struct step_state *now, const struct unspool_regs *regs)
{
	const struct shadow_frame start = { .kind = SHADOW_TRAP, .state = *now };
	unsigned in_base = shadow == &first_shadow ? base_depth : 0;
	unsigned left = 1 + shadow->depth + in_base;
	struct unspool_cursor cursor;
	struct unspool_frame frame = { .number = 0 };

	finding.verdict = VERDICT_SURE;
	unspool_start(&cursor, space, regs, NULL);
	while (unspool_next(&cursor, &frame)) {
		if (!frame.sure || !left--) {
			find(frame.sure ? VERDICT_WRONG : VERDICT_UNSURE, "frame", &frame);
			return;
		}
		if (left >= in_base)
			compare_frame(&cursor, &frame,
				      frame.number ? &shadow->frames[left - in_base] : &start);
		else if (frame.pc != base[left])
			find(VERDICT_WRONG, "pc", &frame);
	}
	if (unspool_why(&cursor).why != UNSPOOL_STOP_COMPLETE)
		find(VERDICT_CUT, "end", &frame);
	else if (left) /* to call a short trace complete is a lie as well */
		find(VERDICT_WRONG, "end", &frame);
}

static void count_address(uintptr_t pc)
{
	uintptr_t unit = pc / BOARD_INSTRUCTION_ALIGN % BOARD_TEXT_UNITS;
	uint8_t bit = (uint8_t)(1 << unit % 8);

	addresses += !(visited[unit / 8] & bit);
	visited[unit / 8] |= bit;
}

void step_check(const struct step_state *state, const struct unspool_regs *regs)
{
	if (state->pc == previous.pc && state->sp == previous.sp)
		return;
	if (previous.pc)
		follow(state);
	previous = *state;
	trapped = false;
	if (!first_shadow.depth)
		return;

	compare_walk(state, regs);
	if (step_count % 8 == 0)
		check_array_by_cursor(space, regs, ARRAY_DEPTH);
	verdicts[finding.verdict]++;
	step_count++;
	count_address(state->pc);
	if (finding.verdict != VERDICT_SURE)
		shadow_explain(&finding, state, regs, top());
}

TRACED void step_through(void (*workload)(void))
{
	TRUTH;
	const struct truth *truth = current_truth[board_cpu()];

	space = unspool_self(&self);
	workload_entry = board_code_address((uintptr_t)workload);
	previous.pc = 0;
	base_depth = 0;
	for (unsigned i = 0; i < truth->depth; i++) {
		base[base_depth] = board_code_address(truth->entry[i].return_address);
		base_depth += base[base_depth] != 0;
	}
	board_step_start();
	((void (*)(void))opaque((uintptr_t)workload))();
	board_step_stop();
	CHECK(first_shadow.depth == 0);
}

void step_report(uintptr_t min_stops, uintptr_t min_addresses)
{
	say("@steps %u %u %u %u %u\n", addresses, verdicts[VERDICT_SURE], verdicts[VERDICT_UNSURE],
	    verdicts[VERDICT_CUT], verdicts[VERDICT_WRONG]);
	CHECK(step_count >= min_stops);
	CHECK(addresses >= min_addresses);
}
