// SPDX-License-Identifier: MIT
/* A port with tasks, a title and a stub, and the scenarios that need them. */
#include "crashes.h"

#define TRAMPOLINE_SIZE 16

static bool (*volatile task_hook)(const struct unspool_space *space, struct unspool_task *task);
static void (*volatile at_title)(void);
static struct unspool_stub tracer;

static bool list_tasks(const struct unspool_space *space, size_t n, struct unspool_task *task)
{
	return !n && task_hook && task_hook(space, task);
}

static const char *make_title(const struct unspool_space *space, const char *message)
{
	(void)space;
	if (at_title)
		at_title();
	return message;
}

const struct unspool_port unspool_port = {
	PORT_HOOKS,
	.space = { PORT_SPACE, .stubs = &tracer, .stub_count = 1 },
	.task = list_tasks,
	.title = make_title,
};

static bool follow_wild_list(const struct unspool_space *space, struct unspool_task *task)
{
	(void)space, (void)task;
	fault_in_hook();
	return false;
}

SCENARIO(task_hook_faults)
{
	TRUTH;

	task_hook = follow_wild_list;
	say("@incomplete\n@recorded @text the record ends after the crashed task\n");
	expect_printed("PANIC while reporting");
	crash_by_trap();
}

SCENARIO(title_hook_faults)
{
	TRUTH;

	at_title = fault_in_hook;
	expect_printed("PANIC while reporting");
	crash_by_trap();
}

static bool list_stray_task(const struct unspool_space *space, struct unspool_task *task)
{
	(void)space;
	task->name = "stray";
	unspool_regs_set(&task->regs, UNSPOOL_REG_SP, BOARD_BAD_ADDRESS);
	return true;
}

SCENARIO(task_with_an_undeclared_stack_gets_a_line)
{
	TRUTH;

	task_hook = list_stray_task;
	expect_text("TASK: stray");
	expect_text("outside all stacks");
	crash_by_trap();
}

/* A function tracer swaps a return address for its trampoline, and keeps the true one aside. */
static uintptr_t true_return;

static bool past_trampoline(void *context, const struct unspool_cursor *at,
			    struct unspool_regs *caller)
{
	static const uint8_t numbers[] = { UNSPOOL_REG_SP, BOARD_SAVED_REGS };
	unspool_addr value;

	(void)context;
	for (size_t i = 0; i < sizeof(numbers); i++)
		if (unspool_reg(at, numbers[i], &value) == UNSPOOL_REG_KNOWN)
			unspool_regs_set(caller, numbers[i], value);
	unspool_regs_set_pc(caller, true_return, false);
	return true;
}

/* It never runs, since the crash comes first. */
static TRACED void trampoline(void)
{
	__asm__ __volatile__(".rept %c0\n\tnop\n\t.endr" : : "i"(TRAMPOLINE_SIZE));
}

static TRACED void traced_function(void)
{
	TRUTH;
	uintptr_t start = board_code_address((uintptr_t)trampoline);
	uintptr_t inside = (uintptr_t)trampoline + TRAMPOLINE_SIZE / 2;

	tracer.range = (struct unspool_range){ start, start + TRAMPOLINE_SIZE };
	tracer.unwind = past_trampoline;
	true_return = truth_->entry[truth_->depth - 1].return_address;
	overwrite_return_address(inside);
	truth_push(__func__, (void *)inside, 0);
	crash_by_trap();
}

SCENARIO(trace_goes_past_a_tracers_trampoline)
{
	TRUTH;

	traced_function();
}
