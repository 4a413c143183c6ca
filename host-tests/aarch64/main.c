// SPDX-License-Identifier: MIT
/* The AArch64 core, on the host, with the code of cases.S. */
#define UNSPOOL_FOREIGN
#include "../../arch/aarch64/core.c"

#include "code/program.h"

#define SIGNATURE 0x0035000000000000

TEST(a_signature_is_stripped_from_the_link_register_and_the_stack)
{
	interrupt_at(label("signed"), 0, label("back") | SIGNATURE);
	assert_root_is_frame(1, true);
	target_poke(&t, ROOT_SP - 48, 0, label("back") | SIGNATURE);
	interrupt_at(label("in_frame"), 48, 0);
	assert_root_is_frame(1, true);
}

TEST(a_signature_is_stripped_on_the_other_paths_too)
{
	interrupt_at(0, 0, label("back") | SIGNATURE);
	assert_root_is_frame(1, false);

	t.options.scan = true;
	target_poke(&t, ROOT_SP - 8, label("back") | SIGNATURE);
	target_start(&t, label("record_back"), ROOT_SP - 32, false);
	target_rewalk(&t);
	assert_root_is_frame(1, false);
}

TEST(a_mask_gives_the_signature_of_a_foreign_target)
{
	const unspool_addr in_39_bits = 0x00125a8000000000;

	interrupt_at(label("signed"), 0, label("back") | in_39_bits);
	assert_no_sure_caller();
	t.space.signature_mask = 0xff7fff8000000000;
	interrupt_at(label("signed"), 0, label("back") | in_39_bits);
	assert_root_is_frame(1, true);

	assert_int_equal(arch_code_address(&t.space, 0x12b45640081234c0), 0xffffffc0081234c0);
	t.space.signature_mask = 0;
	assert_int_equal(arch_code_address(&t.space, 0x12b4800008123400), 0xffff800008123400);
}

TEST(an_undescribed_prologue_or_epilogue_is_read)
{
	target_poke(&t, ROOT_SP - 16, label("back"));
	target_poke(&t, ROOT_SP + 32, label("back"));
	interrupt_at(label("mid_prologue"), 48, label("back"));
	assert_root_is_frame(1, true);
	interrupt_at(label("after_epilogue"), 0, label("back"));
	assert_root_is_frame(1, true);
	interrupt_at(label("before_epilogue"), 48, 0);
	assert_root_is_frame(1, true);
}

static bool has_sure_frame_without_bounds(void)
{
	unspool_addr pc = t.frames[0].pc;
	struct rule rule;

	assert_int_equal(source_rule(&t.space, &t.module, pc, true, &rule), 0);
	rule_bound(&rule, 0, 0);
	code_review_rule(&t.cursors[0], &rule);
	return !rule.caller.unsure && rule.cfa_offset;
}

TEST(a_block_that_runs_with_no_frame_does_not_get_one)
{
	static const char *const stops[] = { "early_trap", "early_udf", "early_load",
					     "early_loop" };

	target_poke(&t, ROOT_SP - 16, label("back"));
	for (size_t i = 0; i < ARRAY_SIZE(stops); i++) {
		interrupt_at(label(stops[i]), 16, label("signer_back"));
		assert_true(!t.frames[1].sure || (t.frames[1].pc == label("signer_back") &&
						  t.frames[1].sp == ROOT_SP - 16));
		assert_false(has_sure_frame_without_bounds());
	}
}

TEST(x30_vouches_for_the_frame_at_a_trap)
{
	target_poke(&t, ROOT_SP - 16, label("back") | SIGNATURE);
	interrupt_at(label("wrapped_back"), 16, label("wrapped_back"));
	assert_root_is_frame(1, true);
	interrupt_at(label("wrapped_back"), 16, label("back"));
	assert_root_is_frame(1, true);
	assert_true(has_sure_frame_without_bounds());
}

static void check_stub(const char *start, const char *end)
{
	for (unspool_addr pc = label(start); pc < label(end); pc += 4) {
		interrupt_at(pc, 0, label("back"));
		assert_root_is_frame(1, true);
	}
}

TEST(linker_stubs_do_not_end_a_trace)
{
	check_stub("plt", "plt_end");
	check_stub("long_veneer", "long_veneer_end");
	check_stub("short_veneer", "erratum_veneer");
}

TEST(an_erratum_veneer_has_the_frame_of_its_function)
{
	target_poke(&t, ROOT_SP - 48, 0, label("back"));
	for (unsigned offset = 0; offset <= 4; offset += 4) {
		interrupt_at(label("erratum_veneer") + offset, 48, label("signer_back"));
		assert_root_is_frame(1, true);
	}
}

TEST(a_switch_is_not_taken_for_a_stub)
{
	interrupt_at(label("switch_jump"), 0, label("back"));
	assert_root_is_frame(1, false);
}

/* The record is at the bottom of 80 bytes, so only the caller's own x29 can give its CFA. */
TEST(a_frame_record_leads_back_to_tables)
{
	unspool_addr sp;

	t.module.frame_pointers = true;
	target_poke(&t, ROOT_SP - 48, 0, label("back") | SIGNATURE);
	target_poke(&t, ROOT_SP - 128, ROOT_SP - 48, label("signer_back") | SIGNATURE);
	unspool_regs_set(&t.regs, UNSPOOL_REG_FP, ROOT_SP - 128);
	target_start(&t, label("record_back"), ROOT_SP - 128, false);
	target_rewalk(&t);
	assert_root_is_frame(2, true);
	assert_int_equal(t.frames[1].pc, label("signer_back"));
	assert_int_equal(unspool_reg(&t.cursors[1], UNSPOOL_REG_SP, &sp), UNSPOOL_REG_LOST);
}

TEST(a_frame_of_vectors_needs_their_length)
{
	target_poke(&t, ROOT_SP - 8, label("back"));
	target_start(&t, label("vectors_back"), ROOT_SP - 16 - 64, false);
	assert_int_equal(target_rewalk(&t), 1);
	assert_int_equal(t.end.why, UNSPOOL_STOP_LOST_REGISTER);
	t.space.vector_length = 8; /* 512 bits */
	target_rewalk(&t);
	assert_root_is_frame(1, true);
}

TEST(calls_are_told_from_jumps)
{
	assert_true(is_return_address(&t.space, label("back")));
	assert_true(is_return_address(&t.space, label("back_from_signed_call")));
	assert_true(is_return_address(&t.space, label("signer_back")));
	assert_false(is_return_address(&t.space, label("after_jump")));
	assert_false(is_return_address(&t.space, label("erratum_veneer")));
	assert_false(is_return_address(&t.space, label("back") + 2));
}

TEST(a_trap_from_another_sp_is_unsure_unless_the_stub_saved_that)
{
	for (unsigned same_sp = 0; same_sp < 2; same_sp++) {
		target_poke(&t, ROOT_SP - 16, label("back"), 0x3c4 | same_sp);
		target_start(&t, label("trap"), ROOT_SP - 16, false);
		assert_true(target_rewalk(&t) >= 2);
		assert_int_equal(t.frames[1].sure, same_sp);
	}
}

TEST(a_walk_stops_at_a_lower_level)
{
	assert_true(crosses_trap_with(0x3c4));	/* EL1t */
	assert_true(crosses_trap_with(0x3c9));	/* EL2h */
	assert_false(crosses_trap_with(0x000)); /* EL0t */
	assert_false(crosses_trap_with(0x01f)); /* AArch32 */

	target_poke(&t, ROOT_SP - 16, label("back"), 0x3c5);
	target_start(&t, label("guest_trap"), ROOT_SP - 16, false);
	target_rewalk(&t);
	assert_trace(&t, UNSPOOL_STOP_USER_MODE, label("guest_trap"));
}

TEST(causes_are_in_words)
{
	assert_cause("data abort, permission fault at level 3, write to 0x0000000000001000 "
		     "(ESR 0x9600004f)",
		     .code = 0x9600004f, .address = 0x1000);
	assert_cause("data abort, alignment fault, read from 0x0000000000000003 (ESR 0x96000021)",
		     .code = 0x96000021, .address = 3);
	assert_cause("data abort, external abort, read from an unknown address (ESR 0x96000410)",
		     .code = 0x96000410, .address = 3);
	assert_cause("undefined instruction (ESR 0x02000000)", .code = 0x02000000);
	assert_cause("pointer authentication failure (ESR 0x72000000)", .code = 0x72000000);
	assert_cause("breakpoint 0x3e8 (ESR 0xf20003e8)", .code = 0xf20003e8);
	assert_cause("SError (ESR 0xbe000000)", .code = 0xbe000000, .detail = 7);
	assert_cause("exception (ESR 0x0e000000)", .code = 0x0e000000);
	assert_cause("IRQ", .code = 0x9600004f, .detail = 5);
	assert_cause("FIQ", .detail = 10);
}

TEST(registers_have_their_abi_names)
{
	assert_name(30, "x30");
	assert_name(31, "sp");
	assert_name(72, "v8");
	assert_name(127, "z31");
	assert_name(UNSPOOL_REG_STATUS, "spsr");
}
