// SPDX-License-Identifier: MIT
/* Code that no table covers: frame pointers, and the stack scan. */
#include "fixture.h"

#define CODE(address, ...) \
	target_write(&t, address, (uint8_t[]){ __VA_ARGS__ }, sizeof((uint8_t[]){ __VA_ARGS__ }))

#define PUSH_RBP    0x55
#define MOV_RSP_RBP 0x48, 0x89, 0xe5
#define POP_RBP	    0x5d
#define RET	    0xc3
#define NOP	    0x90
#define ENDBR64	    0xf3, 0x0f, 0x1e, 0xfa

static void call_ends_at(unspool_addr address)
{
	CODE(address - 5, 0xe8, 0, 0, 0, 0);
}

/* 1 has CFI and calls nothing; 2 and 3 have frame records alone; 4 has CFI that counts from SP. */
static void mixed_stack(void)
{
	function(1, "def_cfa_offset 16; offset rbp 2");
	function(4, "def_cfa_offset 32");
	for (unsigned n = 1; n <= 4; n++)
		call_ends_at(IN(n));
	call_ends_at(IN_ROOT);
	unspool_regs_set(&t.regs, RBP, 12345);
	unspool_regs_set(&t.regs, RBX, 1);
	poke(SP, SP + 0x40, IN(2));
	poke(SP + 0x40, SP + 0x80, IN(3));
	poke(SP + 0x80, 54321, IN(4), 0, 0, 0, IN_ROOT);
}

TEST(a_walk_changes_between_cfi_and_frame_pointers_both_ways)
{
	mixed_stack();
	t.module.frame_pointers = true;
	walk_from_call(IN(1));
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(1), IN(2), IN(3), IN(4), IN_ROOT);
	assert_int_equal(t.frames[1].source, UNSPOOL_SOURCE_EH_FRAME);
	assert_int_equal(t.frames[2].source, UNSPOOL_SOURCE_FRAME_POINTER);
	assert_int_equal(t.frames[3].sp, SP + 0x90);
	assert_int_equal(t.frames[4].source, UNSPOOL_SOURCE_EH_FRAME);
	assert_true(t.frames[4].sure);
	assert_reg(3, RBP, 54321);
	assert_state(2, RBX, UNSPOOL_REG_LOST);
}

TEST(undeclared_frame_pointers_make_that_step_and_all_later_ones_unsure)
{
	mixed_stack();
	walk_from_call(IN(1));
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(1), IN(2), IN(3), IN(4), IN_ROOT);
	for (size_t i = 0; i < t.count; i++)
		assert_int_equal(t.frames[i].sure, i < 2);
}

TEST(an_array_ends_before_the_first_guess)
{
	struct unspool_end end;
	unspool_addr pcs[8];

	mixed_stack();
	walk_from_call(IN(1));
	t.options.regs = &t.regs;
	assert_int_equal(unspool_backtrace(&t.space, pcs, 8, &t.options, &end), 2);
	assert_int_equal(end.why, UNSPOOL_STOP_UNSURE);
}

TEST(a_kernel_with_no_cfi_at_all_is_walked_to_its_entry_function)
{
	static const struct unspool_range entry = { FN(4), FN(5) };

	mixed_stack();
	t.eh_frame.size = 0;
	t.module.frame_pointers = true;
	unspool_regs_set(&t.regs, RBP, SP);
	poke(SP + 0x80, 0);
	walk_from_call(IN(1));
	assert_trace(&t, UNSPOOL_STOP_BAD_FRAME_POINTER, IN(1), IN(2), IN(3), IN(4));
	t.space.entries = &entry;
	t.space.entry_count = 1;
	walk_from_call(IN(1));
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(1), IN(2), IN(3), IN(4));
	assert_true(t.frames[3].sure);
}

TEST(a_register_that_points_to_no_frame_record_is_not_followed)
{
	static const unspool_addr values[] = {
		SP + 0x44, SP - 0x40, NOWHERE, OTHER_STACK, TARGET_STACK_TOP, SP + 0x100, 1, -8UL,
	};

	call_ends_at(IN_ROOT);
	poke(SP + 0x44, 0, IN_ROOT);
	poke(SP - 0x40, 0, IN_ROOT);
	poke(OTHER_STACK, 0, IN_ROOT);
	poke(TARGET_STACK_TOP, 0, IN_ROOT);
	poke(SP + 0x100, 0, NOWHERE);
	for (size_t i = 0; i < 2 * ARRAY_SIZE(values); i++) {
		t.module.frame_pointers = i & 1;
		unspool_regs_set(&t.regs, RBP, values[i / 2]);
		walk_from_call(IN(2));
		if (t.end.why == UNSPOOL_STOP_COMPLETE ||
		    (t.count > 1 && t.frames[1].pc != NOWHERE))
			fail_msg("%lx: %zu frames, %s", values[i / 2], t.count,
				 unspool_stop_name(t.end.why));
	}
	unspool_regs_set(&t.regs, RBP, NOWHERE);
	walk_from_call(IN(2));
	assert_end(UNSPOOL_STOP_BAD_FRAME_POINTER, NOWHERE);
}

TEST(a_hole_in_the_tables_is_shown_and_named)
{
	function(1, "");
	poke(SP, IN(2));
	unspool_regs_set(&t.regs, RBP, 0);
	walk_from_call(IN(1));
	assert_trace(&t, UNSPOOL_STOP_NO_RULE, IN(1), IN(2));
	assert_int_equal(t.end.where, IN(2));
	assert_true(t.frames[1].sure);
}

/* Function 2 was called by 3, whose record is at SP + 0x80. Its own is at SP, once it is built. */
static void stop_in_function(unsigned offset, unspool_addr sp, unspool_addr rbp)
{
	reset();
	t.module.frame_pointers = true;
	CODE(FN(2), ENDBR64, PUSH_RBP, MOV_RSP_RBP, NOP, POP_RBP, RET);
	call_ends_at(IN(3));
	call_ends_at(IN_ROOT);
	poke(SP, SP + 0x80, IN(3));
	poke(SP + 0x80, 0, IN_ROOT);
	unspool_regs_set(&t.regs, RBP, rbp);
	target_start(&t, FN(2) + offset, sp, true);
	target_walk(&t);
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, FN(2) + offset, IN(3), IN_ROOT);
}

TEST(no_caller_is_skipped_while_a_frame_record_is_being_built_or_taken_down)
{
	stop_in_function(0, SP + 8, SP + 0x80);
	stop_in_function(4, SP + 8, SP + 0x80);
	stop_in_function(5, SP, SP + 0x80);
	stop_in_function(8, SP, SP);
	stop_in_function(9, SP, SP);
	stop_in_function(10, SP + 8, SP + 0x80);
}

TEST(an_interrupted_leaf_with_no_frame_record_does_not_surely_skip_its_caller)
{
	t.module.frame_pointers = true;
	memset(t.code + FN_SIZE * 2, NOP, FN_SIZE);
	call_ends_at(IN(3));
	call_ends_at(IN_ROOT);
	poke(SP, IN(3));
	poke(SP + 0x80, 0, IN_ROOT);
	unspool_regs_set(&t.regs, RBP, SP + 0x80);
	assert_true(walk_from_trap(IN(2)) > 1);
	assert_true(t.frames[1].pc == IN(3) || !t.frames[1].sure);
}

TEST(a_scan_is_off_unless_asked_for_and_keeps_only_words_that_follow_a_call)
{
	memset(t.code, NOP, TARGET_CODE_SIZE);
	function(4, "def_cfa_offset 16");
	call_ends_at(IN(4));
	call_ends_at(IN_ROOT);
	poke(SP, 7, FN(5), NOWHERE, IN(6), IN(4), 0, IN_ROOT);
	walk_from_call(IN(2));
	assert_trace(&t, UNSPOOL_STOP_NO_RULE, IN(2));

	t.options.scan = true;
	walk_from_call(IN(2));
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(2), IN(4), IN_ROOT);
	assert_int_equal(t.frames[1].source, UNSPOOL_SOURCE_SCAN);
	assert_false(t.frames[1].sure || t.frames[2].sure);
	assert_contains(printed(), "?");
}

TEST(a_scan_knows_each_form_of_call_and_no_jump)
{
	static const struct {
		uint8_t size, bytes[8];
		bool is_call;
	} forms[] = {
		{ 2, { 0xff, 0xd0 }, true },		       /* call *%rax */
		{ 3, { 0x41, 0xff, 0xd3 }, true },	       /* call *%r11 */
		{ 2, { 0xff, 0x10 }, true },		       /* call *(%rax) */
		{ 3, { 0xff, 0x50, 8 }, true },		       /* call *8(%rax) */
		{ 3, { 0xff, 0x14, 0x24 }, true },	       /* call *(%rsp) */
		{ 4, { 0xff, 0x54, 0x24, 8 }, true },	       /* call *8(%rsp) */
		{ 6, { 0xff, 0x15, 1, 2, 3, 4 }, true },       /* call *x(%rip) */
		{ 6, { 0xff, 0x90, 1, 2, 3, 4 }, true },       /* call *x(%rax) */
		{ 7, { 0xff, 0x14, 0xc5, 1, 2, 3, 4 }, true }, /* call *x(,%rax,8) */
		{ 7, { 0xff, 0x94, 0x24, 1, 2, 3, 4 }, true }, /* call *x(%rsp) */
		{ 2, { 0xff, 0xe0 }, false },		       /* jmp *%rax */
		{ 5, { 0xe9, 0, 0, 0, 0 }, false },	       /* jmp */
		{ 3, { 0xff, 0xd0, NOP }, false },
	};

	t.options.scan = true;
	poke(SP + 0x20, IN_ROOT);
	for (size_t i = 0; i < ARRAY_SIZE(forms); i++) {
		CODE(IN_ROOT - 8, NOP, NOP, NOP, NOP, NOP, NOP, NOP, NOP);
		target_write(&t, IN_ROOT - forms[i].size, forms[i].bytes, forms[i].size);
		if (walk_from_call(IN(2)) != 1U + forms[i].is_call)
			fail_msg("form %zu", i);
	}
}

TEST(a_scan_goes_on_past_a_smashed_return_address)
{
	t.options.scan = true;
	chain(3);
	call_ends_at(IN(2));
	poke(SP + 8, 0x4141414141414141);
	target_walk(&t);
	assert_int_equal(t.frames[t.count - 2].pc, IN(2));
	assert_int_equal(t.frames[t.count - 1].pc, IN_ROOT);
	assert_false(t.frames[t.count - 2].sure);
}

TEST(a_scan_stays_inside_the_stack_and_the_code)
{
	t.options.scan = true;
	memset(t.code, NOP, TARGET_CODE_SIZE);
	call_ends_at(IN_ROOT);
	poke(SP, TARGET_CODE + 1, TARGET_CODE, TARGET_CODE + TARGET_CODE_SIZE);
	poke(TARGET_STACK_TOP, IN_ROOT);
	assert_int_equal(walk_from_call(IN(2)), 1);
	assert_int_not_equal(t.end.why, UNSPOOL_STOP_COMPLETE);
}

TEST(a_saved_pointer_into_an_outer_frame_of_a_recursion_is_not_taken_for_the_cfa)
{
	t.module.frame_pointers = true;
	call_ends_at(IN(2));
	for (unsigned level = 0; level < 4; level++) {
		unspool_addr record = SP + 48 + 64 * level;

		/* Its caller's rbx, which points to a local at the bottom of the frame above that.
		 */
		poke(record - 8, record + 16 + 64, record + 64, level < 3 ? IN(2) : IN_ROOT);
	}
	unspool_regs_set(&t.regs, RBP, SP + 48);
	walk_from_call(IN(2));
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(2), IN(2), IN(2), IN(2), IN_ROOT);
	for (size_t i = 0; i < t.count; i++)
		assert_int_equal(t.frames[i].sp, SP + 64 * i);
}

TEST(a_record_left_in_unwritten_locals_is_not_taken_for_a_fresh_push)
{
	t.module.frame_pointers = true;
	call_ends_at(IN(3));
	call_ends_at(IN_ROOT);
	poke(SP, SP + 16, IN(3), 0, IN_ROOT);
	unspool_regs_set(&t.regs, RBP, SP + 16);
	walk_from_trap(IN(2));
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(2), IN_ROOT);
}
