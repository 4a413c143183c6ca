// SPDX-License-Identifier: MIT
/* What a frame holds, which address is looked up, and how a walk ends. */
#include "fixture.h"

TEST(a_frame_says_where_it_is_and_how_it_was_found)
{
	const struct unspool_frame *frame = &t.frames[1];

	t.module.bias = 0x7000;
	chain(2);
	target_walk(&t);
	assert_int_equal(frame->number, 1);
	assert_int_equal(frame->pc, IN(1));
	assert_int_equal(frame->call_site, IN(1) - 1);
	assert_int_equal(frame->module_pc, IN(1) - 0x7000);
	assert_int_equal(frame->sp, SP + 16);
	assert_ptr_equal(frame->module, &t.module);
	assert_string_equal(frame->stack, "main");
	assert_null(frame->label);
	assert_int_equal(frame->source, UNSPOOL_SOURCE_EH_FRAME);
	assert_true(frame->sure && !frame->interrupted);
}

TEST(a_cursor_can_be_copied_and_stays_ended)
{
	struct unspool_cursor copy;
	struct unspool_frame frame;

	chain(2);
	target_walk(&t);
	copy = t.cursors[1];
	assert_int_equal(unspool_why(&copy).why, UNSPOOL_STOP_NONE);
	assert_true(unspool_next(&copy, &frame));
	assert_int_equal(frame.pc, IN_ROOT);
	assert_false(unspool_next(&copy, &frame) || unspool_next(&copy, &frame));
	assert_int_equal(unspool_why(&copy).why, UNSPOOL_STOP_COMPLETE);
}

TEST(a_call_that_ends_its_function_is_looked_up_in_that_function)
{
	function(1, "");
	function(2, "def_cfa_offset 16");
	function(3, "def_cfa_offset 800");
	poke(SP, FN(3), 0, IN_ROOT);
	walk_from_call(IN(1));
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(1), FN(3), IN_ROOT);
}

TEST(a_call_that_ends_its_row_or_its_module_is_looked_up_there)
{
	function(1, "def_cfa_offset 16; advance_loc1 0x80; def_cfa_offset 800");
	function(255, "");
	poke(SP, 0, t.module.text.end, IN_ROOT);
	walk_from_call(IN(1));
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(1), t.module.text.end, IN_ROOT);
	assert_ptr_equal(t.frames[1].module, &t.module);
}

TEST(an_interrupted_pc_is_looked_up_as_it_is)
{
	function(1, "def_cfa_offset 800");
	function(2, "");
	trap_function(3);
	poke(SP, IN(3), FN(2), KERNEL_CS, 0, SP + 0x100);
	poke(SP + 0x100, IN_ROOT);
	walk_from_trap(FN(2));
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, FN(2), IN(3), FN(2), IN_ROOT);
	for (size_t i = 0; i < t.count; i++) {
		assert_int_equal(t.frames[i].interrupted, i % 2 == 0);
		assert_int_equal(t.frames[i].call_site, t.frames[i].pc - i % 2);
	}
}

TEST(sp_follows_a_rule_of_its_own_in_place_of_the_cfa)
{
	function(1, "def_cfa_offset 16; offset rsp 2");
	function(2, "");
	poke(SP, SP + 0x100, IN(2), IN(9));
	poke(SP + 0x100, IN_ROOT);
	walk_from_call(IN(1));
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(1), IN(2), IN_ROOT);
}

TEST(a_return_address_may_be_in_a_register_with_sp_unchanged)
{
	function(1, "def_cfa_offset 0; register rip rdi");
	function(2, "");
	unspool_regs_set(&t.regs, UNSPOOL_REG_RDI, IN(2));
	poke(SP, IN_ROOT);
	walk_from_trap(IN(1));
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(1), IN(2), IN_ROOT);
	assert_true(t.frames[2].sure);
}

TEST(a_return_address_with_no_rule_is_neither_the_end_nor_a_loop)
{
	cfi_cie(&t.eh_frame);
	function(1, "def_cfa rsp 16");
	function(2, "def_cfa rsp 16; same_value rip");
	for (unsigned n = 1; n <= 2; n++) {
		walk_from_call(IN(n));
		assert_trace(&t, UNSPOOL_STOP_NO_RETURN_ADDRESS, IN(n));
	}
}

TEST(a_trace_is_complete_at_the_top_of_its_stack)
{
	function(1, "");
	function(2, "def_cfa_offset 16");
	poke(TARGET_STACK_TOP - 8, IN(2), IN(9), IN(9));
	target_start(&t, IN(1), TARGET_STACK_TOP - 8, false);
	target_walk(&t);
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(1), IN(2));
	assert_string_equal(t.frames[1].stack, "main");
}

TEST(a_zero_return_address_is_the_end_only_at_the_top_of_the_stack)
{
	function(1, "def_cfa_offset 16");
	target_start(&t, IN(1), TARGET_STACK_TOP - 16, false);
	target_walk(&t);
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(1));
	walk_from_call(IN(1));
	assert_trace(&t, UNSPOOL_STOP_ZERO_RETURN, IN(1));
}

TEST(a_frame_that_claims_to_reach_far_past_the_top_is_not_complete)
{
	function(1, "def_cfa rbp 16");
	unspool_regs_set(&t.regs, RBP, TARGET_STACK_TOP + 0x100);
	walk_from_call(IN(1));
	assert_int_equal(t.count, 1);
	assert_int_not_equal(t.end.why, UNSPOOL_STOP_COMPLETE);
}

TEST(a_declared_entry_function_is_the_last_frame)
{
	static const struct unspool_range entries[] = { { FN(7), FN(8) }, { FN(1), FN(2) } };

	t.space.entries = entries;
	t.space.entry_count = ARRAY_SIZE(entries);
	chain(3);
	target_walk(&t);
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(0), IN(1));
	poke(SP + 8, FN(8)); /* it has no CFI, and ends in its call */
	target_walk(&t);
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(0), FN(8));
}

TEST(a_sentinel_return_address_ends_the_trace_and_is_not_shown)
{
	static const unspool_addr sentinels[] = { 0xdeadbeef, FN(9), 0 };

	t.space.sentinels = sentinels;
	t.space.sentinel_count = ARRAY_SIZE(sentinels);
	chain(2);
	for (size_t i = 0; i < ARRAY_SIZE(sentinels); i++) {
		poke(SP + 24, sentinels[i]);
		target_walk(&t);
		assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(0), IN(1));
	}
}

TEST(an_interrupt_at_a_sentinel_address_is_a_real_frame)
{
	static const unspool_addr sentinel = FN(2);

	t.space.sentinels = &sentinel;
	t.space.sentinel_count = 1;
	trap_function(1);
	function(2, "");
	poke(SP, FN(2), KERNEL_CS, 0, SP + 0x100);
	poke(SP + 0x100, IN_ROOT);
	walk_from_call(IN(1));
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(1), FN(2), IN_ROOT);
}

TEST(nothing_is_sure_beyond_a_return_address_outside_all_code)
{
	chain(3);
	poke(SP + 24, 0xa5a5a5a5a5a5a5a5, IN(2));
	target_walk(&t);
	assert_end(UNSPOOL_STOP_NO_MODULE, 0xa5a5a5a5a5a5a5a5);
	assert_int_equal(t.frames[1].pc, IN(1));
	assert_true(t.count == 2 || (t.count == 3 && !t.frames[2].sure));
}

TEST(a_call_through_a_null_or_wild_pointer_names_its_caller)
{
	static const unspool_addr targets[] = { 0, 8, NOWHERE, -1UL };
	static const uint8_t call_rax[] = { 0xff, 0xd0 };

	function(1, "def_cfa rbp 16");
	target_write(&t, IN(1) - 2, call_rax, 2);
	trap_function(2);
	unspool_regs_set(&t.regs, RBP, SP + 0x180);
	poke(SP + 0x100, IN(1));
	poke(SP + 0x188, IN_ROOT);
	for (size_t i = 0; i < ARRAY_SIZE(targets); i++) {
		target_start(&t, targets[i], SP + 0x100, true);
		target_walk(&t);
		assert_trace(&t, UNSPOOL_STOP_COMPLETE, targets[i], IN(1), IN_ROOT);
		assert_null(t.frames[0].module);
		assert_int_equal(t.frames[1].source, UNSPOOL_SOURCE_LINK);

		poke(SP, targets[i], KERNEL_CS, 0, SP + 0x100);
		walk_from_call(IN(2));
		assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(2), targets[i], IN(1), IN_ROOT);
	}
}

TEST(a_return_to_a_wild_address_gives_no_sure_caller)
{
	function(1, "");
	poke(SP - 8, NOWHERE, IN(1), IN_ROOT); /* a function pointer among the caller's locals */
	walk_from_trap(NOWHERE);
	assert_true(t.count == 1 || !t.frames[1].sure);
}

TEST(a_return_address_is_read_only_as_a_whole_aligned_declared_word)
{
	function(1, "expression rip { breg3 0 }");
	t.stack.range.end -= 4;
	for (const unspool_addr *at = (unspool_addr[]){ NOWHERE, SP + 4, TARGET_STACK - 8, -8UL,
							TARGET_STACK_TOP - 8, OTHER_STACK, 0 };
	     *at; at++) {
		unspool_regs_set(&t.regs, RBX, *at);
		assert_int_equal(walk_from_call(IN(1)), 1);
		assert_end(UNSPOOL_STOP_BAD_READ, *at);
	}
}

TEST(a_wild_sp_keeps_the_first_frame)
{
	function(1, "");
	target_start(&t, IN(1), NOWHERE, true);
	target_walk(&t);
	assert_trace(&t, UNSPOOL_STOP_BAD_READ, IN(1));
	assert_int_equal(t.end.where, NOWHERE);
	assert_contains(printed(), "declare");
}

TEST(a_caller_whose_sp_is_outside_all_stacks_is_not_shown)
{
	function(1, "def_cfa_offset 16; offset rsp 2");
	poke(SP, NOWHERE, IN_ROOT);
	assert_int_equal(walk_from_call(IN(1)), 1);
	assert_end(UNSPOOL_STOP_BAD_STACK, NOWHERE);
}

TEST(a_frame_that_does_not_raise_sp_ends_the_walk)
{
	function(1, "def_cfa rbp 16; offset rbp 2");
	unspool_regs_set(&t.regs, RBP, SP + 0x20);
	for (unspool_addr back = 0; back <= 0x20; back += 0x20) {
		poke(SP + 0x20, SP + 0x20 - back, IN(1));
		poke(SP, SP + 0x20, IN(1));
		walk_from_call(IN(1));
		assert_trace(&t, UNSPOOL_STOP_NO_PROGRESS, IN(1), IN(1));
	}
}

TEST(trap_frames_that_point_to_themselves_end_the_walk)
{
	trap_function(1);
	poke(SP, IN(1), KERNEL_CS, 0, SP);
	walk_from_trap(IN(1));
	assert_in_range(t.count, 1, 18);
	assert_true(t.end.why == UNSPOOL_STOP_NO_PROGRESS ||
		    t.end.why == UNSPOOL_STOP_STACK_SWITCHES);
}

/* Crash records store the numbers. */
TEST(reasons_keep_their_numbers)
{
	static const char names[] =
		"not ended,complete,frame limit,stop module,user mode,secure state,unsure,no tables,"
		"no rule,cannot unwind,unknown CIE,outside all code,zero return address,unreadable,"
		"outside all stacks,bad frame pointer,bad trap frame,no progress,too many stacks,"
		"lost register,no return address,bad table,table too long,bad expression,"
		"expression too long,expression too deep,no registers,table not embedded,"
		"table of another build,table of another format,configured out,table not aligned,";
	unsigned why = 0;

	for (const char *name = names; *name; name = strchr(name, ',') + 1, why++)
		assert_memory_equal(unspool_stop_name(why), name, strcspn(name, ","));
	assert_int_equal(UNSPOOL_STOP_TABLE_UNALIGNED, why - 1);
}

TEST(every_reason_has_a_name_of_its_own_and_set_up_mistakes_have_advice)
{
	for (unsigned why = 0; why < UNSPOOL_STOP_COUNT; why++) {
		assert_true(strlen(unspool_stop_name(why)) > 3);
		for (unsigned other = 0; other < why; other++)
			assert_string_not_equal(unspool_stop_name(why), unspool_stop_name(other));
	}
	for (unsigned why = UNSPOOL_STOP_NO_REGISTERS; why <= UNSPOOL_STOP_TABLE_UNALIGNED; why++)
		assert_non_null(unspool_stop_advice(why));
	assert_non_null(unspool_stop_advice(UNSPOOL_STOP_NO_TABLES));
	assert_null(unspool_stop_advice(UNSPOOL_STOP_COMPLETE));
	assert_non_null(unspool_stop_name(UNSPOOL_STOP_COUNT));
	assert_null(unspool_stop_advice(-1U));
}

TEST(a_walk_outside_all_memory_ends_though_it_reads_nothing)
{
	function(0, "register rip rbx");
	unspool_regs_set(&t.regs, RBX, IN(0));
	target_start(&t, IN(0), NOWHERE, false);
	target_walk(&t);
	assert_int_equal(t.end.why, UNSPOOL_STOP_STACK_SWITCHES);
}

TEST(the_caller_of_a_compiled_interrupt_handler_is_a_guess)
{
	function(0, "def_cfa_offset 16; offset r11 2");
	poke(SP, 0, IN_ROOT);
	assert_int_equal(walk_from_call(IN(0)), 2);
	assert_false(t.frames[1].sure);
}
