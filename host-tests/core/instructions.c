// SPDX-License-Identifier: MIT
/* Each call frame instruction: DWARF 5, 6.4.2, and the GNU extensions. */
#include "fixture.h"

#define SAVED	 0x5a5a
#define OLD_RBX	 0xb0b0
#define OLD_R12	 0x1212
#define BELOW(n) (SP + 64 - 8 * (n)) /* where "offset REG n" points in step() */

/* One step through a frame of 64 bytes, in which every word but the return address is SAVED. */
static void step(const char *program)
{
	function(1, "def_cfa_offset 64");
	emit("%s", program);
	poke(SP, SAVED, SAVED, SAVED, SAVED, SAVED, SAVED, SAVED, IN_ROOT, SAVED, SAVED);
	unspool_regs_set(&t.regs, RBX, OLD_RBX);
	unspool_regs_set(&t.regs, R12, OLD_R12);
	walk_from_call(IN(1));
}

TEST(each_advance_starts_a_row_at_exactly_its_address)
{
	static const struct {
		const char *instruction;
		unsigned distance;
	} advances[] = {
		{ "advance_loc", 63 },		 { "advance_loc1", 0xff },
		{ "advance_loc2", 0x8001 },	 { "advance_loc4", 0x8002 },
		{ "MIPS_advance_loc8", 0x8003 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(advances); i++) {
		unsigned distance = advances[i].distance;

		reset();
		cfi_fde(&t.eh_frame, FN(1), 0x9000);
		emit("advance_loc 2; %s %u; def_cfa_offset 32", advances[i].instruction, distance);
		assert_int_equal(frame_size_at(FN(1) + 2 + distance - 1), 8);
		assert_int_equal(frame_size_at(FN(1) + 2 + distance), 32);
	}
}

TEST(a_huge_advance_does_not_wrap_round_to_the_pc)
{
	cie(&t.eh_frame, .code_factor = 4);
	function(1, "advance_loc4 0x40000000; def_cfa_offset 32");
	function(2, "advance_loc4 0xffffffff; def_cfa_offset 32");
	assert_int_equal(frame_size_at(IN(1)), 8);
	assert_int_equal(frame_size_at(IN(2)), 8);
}

TEST(each_cfa_instruction_changes_only_its_own_part)
{
	static const struct {
		const char *program;
		long size;
	} cases[] = {
		{ "def_cfa rbp 16", 0x110 },
		{ "def_cfa_sf rbp 2", 0xf0 },
		{ "def_cfa_offset 24; def_cfa_register rbp", 0x118 },
		{ "def_cfa rbp 16; def_cfa_offset 200", 0x1c8 },
		{ "def_cfa rbp 16; def_cfa_offset_sf -3", 0x118 },
		{ "def_cfa_expression { breg6 48 }", 0x130 },
		{ "def_cfa_expression { breg6 48 }; def_cfa rsp 16", 16 },
		/* DWARF forbids these two, but OpenSSL has them, and libgcc reads them so. */
		{ "def_cfa_expression { breg6 48 }; def_cfa_offset 16", 0x130 },
		{ "def_cfa_offset 16; def_cfa_expression { breg6 48 }; def_cfa_register rsp", 16 },
		{ "nop; GNU_args_size 300; def_cfa_offset 16; nop; GNU_args_size 0", 16 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		reset();
		function(1, cases[i].program);
		unspool_regs_set(&t.regs, RBP, SP + 0x100);
		if (frame_size_at(IN(1)) != cases[i].size)
			fail_msg("%s", cases[i].program);
	}
}

TEST(each_register_instruction_gives_the_value_and_where_it_was_saved)
{
	static const struct {
		const char *program;
		unspool_addr value, address;
	} cases[] = {
		{ "", OLD_RBX, 0 },
		{ "offset rbx 3", SAVED, BELOW(3) },
		{ "offset_extended rbx 4", SAVED, BELOW(4) },
		{ "offset_extended_sf rbx 5", SAVED, BELOW(5) },
		{ "offset_extended_sf rbx -1", SAVED, BELOW(-1) },
		{ "GNU_negative_offset_extended rbx 1", SAVED, BELOW(-1) },
		{ "val_offset rbx 3", BELOW(3), 0 },
		{ "val_offset_sf rbx -300", BELOW(-300), 0 },
		{ "register rbx r12", OLD_R12, 0 },
		{ "expression rbx { lit16; minus }", SAVED, BELOW(2) },
		{ "val_expression rbx { lit16; minus }", BELOW(2), 0 },
		{ "offset rbx 3; same_value rbx", OLD_RBX, 0 },
		{ "offset rbx 3; restore rbx", OLD_RBX, 0 },
		{ "undefined rbx; restore_extended rbx", OLD_RBX, 0 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		reset();
		step(cases[i].program);
		assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(1), IN_ROOT);
		if (value_of(1, RBX) != cases[i].value || saved_at(1, RBX) != cases[i].address)
			fail_msg("%s: %lx at %lx", cases[i].program, value_of(1, RBX),
				 saved_at(1, RBX));
	}
}

TEST(rules_read_the_registers_of_the_callee_and_not_each_other)
{
	step("register rbx r12; register r12 rbx; val_expression r13 { breg3 1 }; register r14 rsp");
	assert_reg(1, RBX, OLD_R12);
	assert_reg(1, R12, OLD_RBX);
	assert_reg(1, UNSPOOL_REG_R13, OLD_RBX + 1);
	assert_reg(1, UNSPOOL_REG_R14, SP);
}

TEST(restore_goes_back_to_the_rule_of_the_cie)
{
	cie(&t.eh_frame);
	emit("offset rbx 4; val_offset r12 2");
	step("offset rbx 2; undefined rip; undefined r12; restore rbx; restore rip; restore_extended r12");
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(1), IN_ROOT);
	assert_int_equal(saved_at(1, RBX), BELOW(4));
	assert_reg(1, R12, BELOW(2));
}

TEST(restore_takes_effect_only_from_its_own_row)
{
	step("offset rbx 2; advance_loc1 0x80; restore rbx");
	assert_int_equal(saved_at(1, RBX), BELOW(2));
}

TEST(restore_state_brings_back_the_cfa_and_leaves_the_location)
{
	function(1, "advance_loc 1; def_cfa_offset 48; advance_loc 9; remember_state;"
		    "def_cfa_offset 16; advance_loc 2; def_cfa_offset 8; advance_loc 1;"
		    "restore_state; advance_loc 7; def_cfa_offset 24");
	assert_int_equal(frame_size_at(FN(1) + 9), 48);
	assert_int_equal(frame_size_at(FN(1) + 10), 16);
	assert_int_equal(frame_size_at(FN(1) + 12), 8);
	assert_int_equal(frame_size_at(FN(1) + 13), 48);
	assert_int_equal(frame_size_at(FN(1) + 19), 48);
	assert_int_equal(frame_size_at(FN(1) + 20), 24);
}

TEST(restore_state_brings_back_register_rules_and_their_absence)
{
	step("offset rbx 2; remember_state; restore rbx; offset r12 3; undefined rip;"
	     "def_cfa_expression { lit0 }; advance_loc 4; restore_state");
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(1), IN_ROOT);
	assert_int_equal(saved_at(1, RBX), BELOW(2));
	assert_reg(1, R12, OLD_R12);
}

TEST(remembered_states_nest_to_any_depth)
{
	enum {
		DEPTH = 100
	};

	function(1, "");
	for (unsigned level = 1; level <= DEPTH; level++)
		emit("advance_loc 1; remember_state; def_cfa_offset %u", 8 + 8 * level);
	for (unsigned level = 1; level <= DEPTH; level++)
		emit("advance_loc 1; restore_state");
	for (unsigned at = 0; at <= 2 * DEPTH; at++)
		assert_int_equal(frame_size_at(FN(1) + at),
				 8 + 8 * (at <= DEPTH ? at : 2 * DEPTH - at));
}

TEST(a_state_may_stay_remembered_or_be_set_by_an_address)
{
	function(1, "remember_state; def_cfa_offset 16; remember_state; def_cfa_offset 32");
	function(2, "remember_state; def_cfa_offset 16");
	emit("set_loc %lu; restore_state; advance_loc 1; def_cfa_offset 40", IN(2));
	assert_int_equal(frame_size_at(IN(1)), 32);
	assert_int_equal(frame_size_at(IN(2) - 1), 16);
	assert_int_equal(frame_size_at(IN(2)), 8);
	assert_int_equal(frame_size_at(IN(2) + 1), 40);
}

TEST(operands_that_look_like_state_instructions_are_not_taken_for_them)
{
	function(1, "remember_state; def_cfa_offset 0x0b; advance_loc1 0x0a;"
		    "val_expression rbx { const2u 0x0b0b }; restore_state; def_cfa_register rsp");
	assert_int_equal(frame_size_at(IN(1)), 8);
}

TEST(rules_for_untracked_registers_are_decoded_and_dropped)
{
	step("offset 17 2; offset 63 2; offset_extended 259 2; undefined 49; same_value 1000;"
	     "register 32 rbx; expression 67 { lit0; deref }; val_expression 118 { drop; drop };"
	     "val_offset 0x10003 1; restore 17; restore_extended 0x100000010; offset r12 3");
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(1), IN_ROOT);
	assert_reg(1, RBX, OLD_RBX);
	assert_int_equal(saved_at(1, R12), BELOW(3));
	assert_state(1, 17, UNSPOOL_REG_LOST);
}

TEST(a_value_kept_in_an_untracked_register_is_not_known)
{
	step("register rbx 17; register r12 259");
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(1), IN_ROOT);
	assert_int_not_equal(state_of(1, RBX), UNSPOOL_REG_KNOWN);
	assert_int_not_equal(state_of(1, R12), UNSPOOL_REG_KNOWN);
}

TEST(a_cfa_or_return_address_in_an_unknown_register_ends_the_walk)
{
	static const char *const programs[] = {
		"def_cfa_register rax",
		"def_cfa 17 8",
		"def_cfa 263 64",
		"register rip rax",
		"register rip 20",
		"def_cfa_expression { breg0 0 }",
		"def_cfa_expression { bregx 263 64 }",
	};

	for (size_t i = 0; i < ARRAY_SIZE(programs); i++) {
		reset();
		step(programs[i]);
		if (t.count != 1 || (t.end.why != UNSPOOL_STOP_LOST_REGISTER &&
				     t.end.why != UNSPOOL_STOP_NO_RETURN_ADDRESS))
			fail_msg("%s: %s", programs[i], unspool_stop_name(t.end.why));
	}
}

TEST(a_program_that_makes_no_sense_is_a_bad_table)
{
	static const char *const programs[] = {
		".byte 0x17",
		".byte 0x3f",
		"restore_state",
		"remember_state; restore_state; restore_state",
		".byte 0x0e",
		".byte 0x0e; .byte 0x80",
		".byte 0x03; .byte 1",
		".byte 0x0f; .byte 9",
		"remember_state; .byte 0x17; restore_state",
	};

	for (size_t i = 0; i < ARRAY_SIZE(programs); i++) {
		reset();
		step(programs[i]);
		if (t.count != 1 || t.end.why != UNSPOOL_STOP_BAD_TABLE)
			fail_msg("%s: %s", programs[i], unspool_stop_name(t.end.why));
	}
}

TEST(a_function_with_no_cfa_rule_gives_no_caller)
{
	cfi_cie(&t.eh_frame);
	function(1, "offset_extended_sf rip -1");
	assert_int_equal(frame_size_at(IN(1)), NO_FRAME);
}

TEST(a_program_that_would_take_too_long_is_refused)
{
	function(1, "");
	for (unsigned i = 0; i < 60000; i++)
		cfi_fixed(&t.eh_frame, 0x0a, 1); /* DW_CFA_remember_state */
	cfi_extend_record(&t.eh_frame);
	walk_from_call(IN(1));
	assert_trace(&t, UNSPOOL_STOP_TABLE_LIMIT, IN(1));
}

TEST(a_long_function_with_many_exits_is_within_the_limit)
{
	cfi_fde(&t.eh_frame, FN(1), 0xa000);
	emit("def_cfa_offset 32; offset rbx 2");
	for (unsigned exit = 0; exit < 8000; exit++)
		emit("advance_loc 4; remember_state; restore rbx; def_cfa_offset 8; advance_loc 1;"
		     "restore_state");
	assert_int_equal(frame_size_at(FN(1) + 8000 * 5 - 1), 8);
	assert_int_equal(frame_size_at(FN(1) + 8000 * 5), 32);
}
