// SPDX-License-Identifier: MIT
/* The ways to declare memory, and crossing from one stack to another. */
#include "fixture.h"

#define STRIDE	    0x3000
#define STACK_SIZE  0x1000
#define STACKS	    20
#define TASK(n)	    (OTHER_STACK + STRIDE * (unspool_addr)(n))
#define TASK_TOP(n) (TASK(n) + STACK_SIZE)

static const struct unspool_stack_array tasks = { { { TASK(0), TASK_TOP(0) }, "task" },
						  STRIDE,
						  STACKS };
static const struct unspool_range ram = { TARGET_RAM, TARGET_RAM + TARGET_RAM_SIZE };

static void declare_tasks(void)
{
	t.space.stack_arrays = &tasks;
	t.space.stack_array_count = 1;
}

static void declare_only_ram(void)
{
	t.space.stack_count = 0;
	t.space.readable = &ram;
	t.space.readable_count = 1;
}

static bool find_task(void *context, unspool_addr address, struct unspool_stack *stack)
{
	assert_ptr_equal(context, &t);
	*stack = (struct unspool_stack){ { TASK(3), TASK_TOP(3) }, "task" };
	return address >= TASK(3) && address < TASK_TOP(3);
}

static void walk_task_to_its_top(unsigned n)
{
	function(1, "");
	poke(TASK_TOP(n) - 16, IN(1), IN(1), IN(9));
	target_start(&t, IN(1), TASK_TOP(n) - 16, false);
	target_walk(&t);
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(1), IN(1), IN(1));
	assert_string_equal(t.frames[2].stack, "task");
}

TEST(a_strided_array_declares_its_stacks_and_not_the_gaps)
{
	struct unspool_stack stack;

	declare_tasks();
	for (unsigned n = 0; n < STACKS; n++) {
		assert_false(unspool_find_stack(&t.space, TASK(n) - 1, &stack));
		assert_false(unspool_find_stack(&t.space, TASK_TOP(n), &stack));
		assert_true(unspool_find_stack(&t.space, TASK(n), &stack));
		assert_true(unspool_find_stack(&t.space, TASK_TOP(n) - 1, &stack));
		assert_int_equal(stack.range.start, TASK(n));
		assert_int_equal(stack.range.end, TASK_TOP(n));
	}
	assert_false(unspool_find_stack(&t.space, TASK(STACKS), &stack));
	walk_task_to_its_top(STACKS - 1);
}

TEST(an_array_with_no_stride_does_not_hang)
{
	struct unspool_stack_array array = tasks;
	struct unspool_stack stack;

	array.stride = 0;
	t.space.stack_arrays = &array;
	t.space.stack_array_count = 1;
	assert_false(unspool_find_stack(&t.space, NOWHERE, &stack));
}

TEST(a_hook_declares_stacks)
{
	t.space.find_stack = find_task;
	walk_task_to_its_top(3);
}

TEST(readable_memory_alone_is_enough_for_a_walk)
{
	declare_only_ram();
	chain(2);
	target_walk(&t);
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(0), IN(1), IN_ROOT);
	assert_true(t.frames[2].sure);
	assert_null(t.frames[2].stack);
}

TEST(the_top_of_one_stack_is_not_the_bottom_of_the_next)
{
	const struct unspool_stack stacks[] = {
		{ { TARGET_STACK_TOP, TARGET_STACK_TOP + STACK_SIZE }, "above" }, t.stack
	};

	t.space.stacks = stacks;
	t.space.stack_count = ARRAY_SIZE(stacks);
	function(1, "");
	poke(TARGET_STACK_TOP - 8, IN(1), IN(1), IN(1));
	target_start(&t, IN(1), TARGET_STACK_TOP - 8, false);
	target_walk(&t);
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(1), IN(1));
	assert_string_equal(t.frames[1].stack, "main");
}

TEST(a_read_must_lie_wholly_in_one_declared_range)
{
	uint64_t word = 0;

	poke(TARGET_STACK_TOP - 8, 42);
	assert_true(unspool_read(&t.space, TARGET_STACK_TOP - 8, &word, 8));
	assert_int_equal(word, 42);
	assert_true(unspool_read(&t.space, TARGET_CODE + 1, &word, 3));
	assert_false(unspool_read(&t.space, TARGET_STACK_TOP - 7, &word, 8));
	assert_false(unspool_read(&t.space, TARGET_STACK - 1, &word, 8));
	assert_false(unspool_read(&t.space, t.module.text.end - 1, &word, 2));
	assert_false(unspool_read(&t.space, SP, &word, -8UL));
	t.module.execute_only = true;
	assert_false(unspool_read(&t.space, TARGET_CODE, &word, 1));
}

static bool read_but_one_word(void *context, unspool_addr address, void *to, size_t size)
{
	assert_true(address >= TARGET_STACK ? address + size <= TARGET_STACK_TOP
					    : address + size <= t.module.text.end);
	return address != SP + 24 && target_read(context, address, to, size);
}

TEST(the_read_hook_sees_only_declared_memory_and_may_refuse)
{
	t.space.read = read_but_one_word;
	chain(3);
	assert_int_equal(target_walk(&t), 2);
	assert_end(UNSPOOL_STOP_BAD_READ, SP + 24);
	target_start(&t, IN(0), OTHER_STACK, false);
	assert_int_equal(target_walk(&t), 1);
}

/* Each interrupt arrived on the stack of the one before, which may be above or below its own. */
static void nest_interrupts(unsigned count)
{
	unspool_addr sp = SP;

	trap_function(1);
	for (unsigned i = 0; i < count; i++) {
		unspool_addr next = TASK_TOP(i * 7 % STACKS) - 40;

		poke(sp, i + 1 < count ? IN(1) : IN_ROOT, KERNEL_CS, 0, next);
		sp = next;
	}
	walk_from_call(IN(1));
}

TEST(a_walk_crosses_16_stacks_in_any_order_of_address)
{
	declare_tasks();
	nest_interrupts(16);
	assert_int_equal(t.count, 17);
	assert_int_equal(t.end.why, UNSPOOL_STOP_COMPLETE);
	assert_true(t.frames[16].sure);
	assert_string_equal(t.frames[0].stack, "main");
	assert_string_equal(t.frames[1].stack, "task");
}

TEST(a_walk_crosses_no_more_than_16_stacks)
{
	declare_tasks();
	nest_interrupts(17);
	assert_int_equal(t.count, 17);
	assert_int_equal(t.end.why, UNSPOOL_STOP_STACK_SWITCHES);
}

TEST(interrupts_change_stacks_within_memory_that_is_only_readable)
{
	declare_only_ram();
	nest_interrupts(5);
	assert_int_equal(t.count, 6);
	assert_int_equal(t.end.why, UNSPOOL_STOP_COMPLETE);
}

TEST(a_call_on_another_stack_is_followed_back_from_its_very_top)
{
	declare_tasks();
	function(1, "");
	function(2, "def_cfa rbp 16; offset rbp 2");
	unspool_regs_set(&t.regs, RBP, SP);
	poke(TASK_TOP(0) - 8, IN(2));
	poke(SP, 0, IN_ROOT);
	target_start(&t, IN(1), TASK_TOP(0) - 8, false);
	target_walk(&t);
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(1), IN(2), IN_ROOT);
	assert_string_equal(t.frames[2].stack, "main");
}

TEST(an_overflow_is_traced_from_an_sp_in_the_guard_page)
{
	function(1, "def_cfa_offset 0x200");
	trap_function(2);
	poke(TARGET_STACK + 0xf8, IN_ROOT);
	target_start(&t, IN(1), TARGET_STACK - 0x100, true);
	target_walk(&t);
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(1), IN_ROOT);

	poke(SP, IN(1), KERNEL_CS, 0, TARGET_STACK - 0x100);
	declare_tasks();
	poke(TASK(0), IN(1), KERNEL_CS, 0, TARGET_STACK - 0x100);
	target_start(&t, IN(2), TASK(0), false);
	target_walk(&t);
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(2), IN(1), IN_ROOT);
	assert_true(t.frames[2].sure);
}

TEST(an_overflow_into_the_stack_below_is_traced_back_across_their_border)
{
	const struct unspool_stack stacks[] = { t.stack,
						{ { TARGET_STACK_TOP, TASK(0) }, "above" } };

	t.space.stacks = stacks;
	t.space.stack_count = ARRAY_SIZE(stacks);
	function(1, "def_cfa_offset 16");
	poke(TARGET_STACK_TOP - 16, 0, IN(1), 0, IN(1), 0, IN_ROOT);
	target_start(&t, IN(1), TARGET_STACK_TOP - 16, true);
	target_walk(&t);
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(1), IN(1), IN(1), IN_ROOT);
	assert_string_equal(t.frames[3].stack, "above");
}

TEST(a_walk_stops_at_user_mode_unless_the_space_describes_it)
{
	declare_tasks();
	trap_function(1);
	poke(SP, IN_ROOT, USER_CS, 0, TASK(0));
	walk_from_call(IN(1));
	assert_trace(&t, UNSPOOL_STOP_USER_MODE, IN(1));
	t.space.user_mode = true;
	walk_from_call(IN(1));
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(1), IN_ROOT);
}

TEST(a_walk_that_starts_in_user_mode_does_not_trust_its_registers)
{
	chain(2);
	unspool_regs_set(&t.regs, UNSPOOL_REG_CS, USER_CS);
	walk_from_trap(IN(0));
	assert_in_range(t.count, 0, 1);
	assert_int_equal(t.end.why, UNSPOOL_STOP_USER_MODE);
}

static bool read_after_another_walk(void *context, unspool_addr address, void *to, size_t size)
{
	struct unspool_options options = { .regs = &t.regs, .skip = 1 };
	struct unspool_space space = t.space;
	unspool_addr pcs[4];

	space.read = NULL;
	assert_int_equal(unspool_backtrace(&space, pcs, 4, &options, NULL), 3);
	return target_read(context, address, to, size);
}

TEST(a_walk_may_be_interrupted_by_another)
{
	t.space.read = read_after_another_walk;
	chain(3);
	target_walk(&t);
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(0), IN(1), IN(2), IN_ROOT);
}
