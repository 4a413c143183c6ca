// SPDX-License-Identifier: MIT
/* The RISC-V core, on the host, with the code of cases.S. */
#define UNSPOOL_FOREIGN
#include "../../arch/riscv/core.c"

#include "code/program.h"

#define SAVED_S1 0x5151

/* The frame of cases.S's prologue, and above root's SP a decoy for a rule that is stale. */
static void build_frame(void)
{
	target_poke(&t, ROOT_SP - 2 * WORD, SAVED_S1, label("back"));
	target_poke(&t, ROOT_SP + 32 - WORD, label("back_from_variadic"));
}

TEST(an_undescribed_epilogue_is_read)
{
	unspool_addr s1;

	build_frame();
	unspool_regs_set(&t.regs, UNSPOOL_REG_S1, 7);
	interrupt_at(label("after_epilogue"), 0, label("back"));
	assert_root_is_frame(1, true);
	assert_int_equal(unspool_reg(&t.cursors[1], UNSPOOL_REG_S1, &s1), UNSPOOL_REG_KNOWN);
	assert_int_equal(s1, 7);
}

TEST(a_block_with_no_frame_is_read)
{
	build_frame();
	interrupt_at(label("early_return"), 0, label("back"));
	assert_root_is_frame(1, true);
}

TEST(a_trap_with_no_frame_is_reached_from_the_entry)
{
	build_frame();
	interrupt_at(label("early_trap"), 0, label("back"));
	assert_root_is_frame(1, true);
}

TEST(ra_vouches_for_the_frame_at_a_trap)
{
	build_frame();
	interrupt_at(label("trap_before_call"), 32, label("back"));
	assert_root_is_frame(1, true);
	interrupt_at(label("trap_after_call"), 32, label("wrapped_back"));
	assert_root_is_frame(1, true);
}

TEST(a_recursive_function_may_trap_before_its_prologue)
{
	build_frame();
	interrupt_at(label("early_trap"), 32, label("recursion_back"));
	assert_root_is_frame(2, true);
	assert_int_equal(t.frames[1].pc, label("recursion_back"));
}

TEST(a_prologue_on_every_path_vouches_for_an_endless_loop)
{
	build_frame();
	interrupt_at(label("spin"), 32, label("wrapped_back"));
	assert_root_is_frame(1, true);
}

TEST(a_path_does_not_run_on_into_the_next_function)
{
	build_frame();
	interrupt_at(label("last_store"), 32, label("back"));
	assert_root_is_frame(1, true);
}

/* The table's rule as a packed table would give it, with no bounds, after its review. */
static struct rule review_without_bounds(const char *pc, unspool_addr depth, const char *link)
{
	struct rule rule;

	build_frame();
	interrupt_at(label(pc), depth, label(link));
	assert_int_equal(source_rule(&t.space, &t.module, label(pc), true, &rule), 0);
	rule_bound(&rule, 0, 0);
	code_review_rule(&t.cursors[0], &rule);
	return rule;
}

TEST(a_table_with_no_bounds_still_shows_the_next_function)
{
	struct rule rule = review_without_bounds("last_store", 32, "wrapped_back");

	assert_true(rule.caller.unsure || rule.cfa_offset == 32);
	assert_int_equal(review_without_bounds("last_store", 32, "back").cfa_offset, 32);

	rule = review_without_bounds("after_epilogue", 0, "back");
	assert_int_equal(rule.cfa_offset, 0);
	assert_false(rule.caller.unsure);
}

TEST(a_stale_link_shows_that_a_path_has_run_off)
{
	build_frame();
	interrupt_at(label("store_before_block"), 32, label("store_before_block"));
	assert_root_is_frame(1, false);
}

TEST(an_indirect_tail_call_is_followed_once_its_target_is_known)
{
	build_frame();
	unspool_regs_set(&t.regs, UNSPOOL_REG_A0 + 5, label("spinner"));
	interrupt_at(label("at_tail"), 0, label("back"));
	assert_root_is_frame(1, true);
	interrupt_at(label("before_tail"), 0, label("back"));
	assert_root_is_frame(1, false);
}

TEST(code_that_cannot_be_read_leaves_an_epilogue_unsure)
{
	build_frame();
	t.module.execute_only = true;
	interrupt_at(label("after_epilogue"), 0, label("back"));
	assert_root_is_frame(1, false);
}

TEST(zcmp_is_not_taken_for_a_store)
{
	build_frame();
	interrupt_at(label("zcmp_back"), 16, label("zcmp_back"));
	assert_root_is_frame(1, true);
	interrupt_at(label("zcmp"), 0, label("back"));
	assert_root_is_frame(1, true);
}

TEST(the_caller_of_a_compiled_handler_is_a_guess)
{
	build_frame();
	target_start(&t, label("handler_back"), ROOT_SP - 32, false);
	target_rewalk(&t);
	assert_no_sure_caller();
}

TEST(a_plt_entry_does_not_end_a_trace)
{
	for (unsigned offset = 0; offset <= 8; offset += 4) {
		interrupt_at(label("plt") + offset, 0, label("back"));
		assert_root_is_frame(1, true);
	}
}

TEST(a_leaf_with_no_cfi_is_read)
{
	interrupt_at(label("copying"), 0, label("back"));
	assert_root_is_frame(1, true);
	assert_int_equal(t.frames[1].source, UNSPOOL_SOURCE_CODE);
}

TEST(a_change_of_stack_is_not_read_as_an_epilogue)
{
	unspool_regs_set(&t.regs, UNSPOOL_REG_A0, ROOT_SP + 64);
	interrupt_at(label("switcher"), 0, label("back"));
	assert_root_is_frame(1, false);
}

static void walk_record(const char *pc, unspool_addr size, unspool_addr gap, const char *back)
{
	t.module.frame_pointers = true;
	target_poke(&t, ROOT_SP - gap - 2 * WORD, 0, label(back));
	unspool_regs_set(&t.regs, UNSPOOL_REG_FP, ROOT_SP - gap);
	target_start(&t, label(pc), ROOT_SP - size, false);
	target_rewalk(&t);
}

TEST(a_frame_record_leads_back_to_tables)
{
	walk_record("plain_back", 32, 0, "back");
	assert_root_is_frame(1, true);
	interrupt_at(label("plain_body"), 32, 0);
	assert_root_is_frame(1, true);
}

TEST(a_variadic_function_has_a_gap_above_its_record)
{
	walk_record("variadic_back", 96, 32, "back");
	assert_root_is_frame(1, true);

	walk_record("noreturn_back", 96, 32, "back_from_variadic");
	assert_true(t.frames[1].sure);
	assert_int_equal(t.frames[1].sp, ROOT_SP);

	/* It never returns, and was called through a pointer. */
	walk_record("noreturn_back", 96, 32, "back");
	assert_no_sure_caller();
}

TEST(gccs_leaf_keeps_the_frame_pointer_where_ra_would_be)
{
	t.module.frame_pointers = true;
	target_poke(&t, ROOT_SP - 32 - WORD, ROOT_SP);
	target_poke(&t, ROOT_SP - 2 * WORD, 0, label("back"));
	unspool_regs_set(&t.regs, UNSPOOL_REG_FP, ROOT_SP - 32);
	interrupt_at(label("gcc_leaf_trap"), 48, label("plain_back"));
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, label("gcc_leaf_trap"), label("plain_back"),
		     label("back"));
	assert_false(t.frames[1].sure);
}

TEST(a_walk_stops_at_a_lower_privilege)
{
	assert_true(crosses_trap_with(0x1880));	 /* mstatus, from machine mode */
	assert_true(crosses_trap_with(0x0120));	 /* sstatus, from supervisor mode */
	assert_false(crosses_trap_with(0x0980)); /* mstatus, from a supervisor's handler */
	assert_false(crosses_trap_with(0x00a0)); /* either, from user mode */
}

TEST(causes_are_in_words)
{
	const unspool_addr interrupt = (unspool_addr)1 << (8 * WORD - 1);

	assert_cause(WORD == 4 ? "page fault, write to 0x00000010"
			       : "page fault, write to 0x0000000000000010",
		     .code = 15, .address = 0x10);
	assert_cause("illegal instruction 0xc0001073", .code = 2, .address = 0xc0001073);
	assert_cause("illegal instruction", .code = 2);
	assert_cause("breakpoint", .code = 0x38000003); /* with a CLIC's state */
	assert_cause("ecall from machine mode", .code = 11);
	assert_cause("virtual instruction", .code = 22);
	assert_cause("exception 14", .code = 14);
	assert_cause("exception 24", .code = 24);
	assert_cause("timer interrupt", .code = interrupt | 7);
	assert_cause("external interrupt", .code = interrupt | 9);
	assert_cause("interrupt 16", .code = interrupt | 16);
}

TEST(registers_have_their_abi_names)
{
	assert_name(7, "t2");
	assert_name(9, "s1");
	assert_name(17, "a7");
	assert_name(27, "s11");
	assert_name(31, "t6");
	assert_name(59, "fs11");
	assert_name(63, "ft11");
	assert_name(127, "v31");
	assert_name(4096 + 0x341, "mepc");
}
