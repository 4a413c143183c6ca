// SPDX-License-Identifier: MIT
/* The other ways to ask for a trace, and a panic path that is itself in trouble. */
#include "kernel.h"

SCENARIO(self_check_passes)
{
	TRUTH;

	CHECK(unspool_self_check());
}

static TRACED void complain(void)
{
	TRUTH;

	unspool_warn("running late");
	expect_trace(current_truth[0], NULL);
}

SCENARIO(warnings_return_and_a_panic_follows)
{
	TRUTH;

	expect_text("running late");
	complain();
	board_interrupt(complain);
	crash_by_trap();
}

static TRACED void check_array(void)
{
	TRUTH;
	const struct truth *truth = current_truth[0];
	struct unspool_self self;
	struct unspool_end end;
	unspool_addr pcs[TRUTH_DEPTH];
	size_t count = unspool_backtrace(unspool_self(&self), pcs, TRUTH_DEPTH, NULL, &end), n = 1;

	for (unsigned i = truth->depth; i--;) {
		uintptr_t pc = board_code_address(truth->entry[i].return_address);

		CHECK(!pc || pcs[n++] == pc);
	}
	CHECK(count == n);
	CHECK(end.why == UNSPOOL_STOP_COMPLETE);
}

SCENARIO(backtrace_into_an_array)
{
	TRUTH;

	check_array();
}

/* Whether or not this image keeps frame records, both walks must make the same of them. */
static TRACED void compare_by_records(unsigned depth) /* NOLINT(misc-no-recursion) */
{
	struct unspool_self self;
	struct unspool_space space = *unspool_self(&self);
	struct unspool_module bare = { .text = space.modules->text, .frame_pointers = true };
	struct unspool_regs regs;

	space.modules = &bare;
	space.module_count = 1;
	unspool_capture(&regs);
	for (size_t max = 1; max < 8; max += 2)
		check_array_by_cursor(&space, &regs, max);
	check_array_by_cursor(&space, &regs, ARRAY_DEPTH);
	if (depth)
		compare_by_records(depth - 1);
	opaque(depth);
}

SCENARIO(the_array_is_the_cursors_by_frame_records_alone)
{
	compare_by_records(2);
}

#ifdef UNSPOOL_REG_LR
/* A saved context may have its return address still in the link register, on an empty stack. */
SCENARIO(the_array_follows_the_link_register_of_its_first_frame)
{
	static uintptr_t words[4];
	static const struct unspool_stack stack = UNSPOOL_STACK(words, "spare");
	uintptr_t entry = board_code_address((uintptr_t)check_array);
	struct unspool_self self;
	struct unspool_space space = *unspool_self(&self);
	struct unspool_regs regs;

	space.stacks = &stack;
	space.stack_count = 1;
	unspool_regs_clear(&regs);
	unspool_regs_set_pc(&regs, entry + BOARD_INSTRUCTION_ALIGN, false);
	unspool_regs_set(&regs, UNSPOOL_REG_SP, (uintptr_t)&words[3]);
	unspool_regs_set(&regs, UNSPOOL_REG_FP, 0);
	unspool_regs_set(&regs, UNSPOOL_REG_LR, (uintptr_t)__builtin_return_address(0));
	check_array_by_cursor(&space, &regs, ARRAY_DEPTH);
}
#endif

static unsigned lines, write_faults, write_fault_limit;

static void faulty_write(const char *text, size_t size)
{
	if (lines >= 2 && write_faults < write_fault_limit) {
		write_faults++;
		crash_by_trap();
	}
	for (size_t i = 0; i < size; i++)
		lines += text[i] == '\n';
	board_write(text, size);
}

static void halt_after_one_fault(void)
{
	CHECK(write_faults == 1);
	CHECK(lines > 2 && lines < 30);
	kernel_next();
}

SCENARIO(write_function_faults_once)
{
	TRUTH;

	say("@loose\n");
	expect_text(BOARD_CAUSE_TRAP);
	write_fault_limit = 1;
	kernel_port.write = faulty_write;
	kernel_port.halt = halt_after_one_fault;
	unspool_panic("the first crash");
}

#if BOARD_NESTS_FAULTS
static void halt_after_few_faults(void)
{
	CHECK(write_faults >= 2 && write_faults <= 4);
	say("\n");
	kernel_next();
}

SCENARIO(write_function_always_faults)
{
	TRUTH;

	say("@loose\n");
	write_fault_limit = 8;
	kernel_port.write = faulty_write;
	kernel_port.halt = halt_after_few_faults;
	unspool_panic("the first crash");
}
#endif

static bool faulty_task_hook(const struct unspool_space *space, size_t n, struct unspool_task *task)
{
	(void)space, (void)n, (void)task;
	crash_by_store();
	return false;
}

SCENARIO(hook_faults_after_the_first_trace)
{
	TRUTH;

	say("@loose\n");
	expect_text(BOARD_CAUSE_STORE);
	expect_trace(current_truth[0], NULL);
	kernel_port.task = faulty_task_hook;
	kernel_port.halt = kernel_next;
	unspool_panic("the first crash");
}
