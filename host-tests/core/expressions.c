// SPDX-License-Identifier: MIT
/* Each operation that DWARF 5, 6.4.2 allows in call frame information, and the limits. */
#include "fixture.h"

#define CFA	 (SP + 16)
#define WORD	 0x8877665544332211
#define SMALLEST "const8u 0x8000000000000000;"

struct sum {
	const char *expression;
	unspool_addr value;
};

static void prepare(void)
{
	reset();
	poke(SP, WORD, IN_ROOT);
	unspool_regs_set(&t.regs, RBX, 1000);
	function(1, "def_cfa_offset 16");
}

static void check_sums(const struct sum *sum, size_t count)
{
	for (; count; count--, sum++) {
		prepare();
		emit("val_expression r12 { %s }", sum->expression);
		walk_from_call(IN(1));
		assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(1), IN_ROOT);
		if (state_of(1, R12) != UNSPOOL_REG_KNOWN || value_of(1, R12) != sum->value)
			fail_msg("%s: state %u, value %lx", sum->expression, state_of(1, R12),
				 value_of(1, R12));
	}
}

#define assert_sums(...) \
	check_sums((struct sum[]){ __VA_ARGS__ }, ARRAY_SIZE(((struct sum[]){ __VA_ARGS__ })))

/* clang-format off */
TEST(constants_are_pushed_with_their_sign)
{
	assert_sums({ "lit0", 0 }, { "lit31", 31 }, { "addr 0x123456789abc", 0x123456789abc },
		    { "const1u 0xfe", 0xfe }, { "const1s -2", -2 },
		    { "const2u 0xfffe", 0xfffe }, { "const2s -2", -2 },
		    { "const4u 0xfffffffe", 0xfffffffe }, { "const4s -2", -2 },
		    { "const8u 0x8877665544332211", WORD }, { "const8s -2", -2 },
		    { "constu 0x8877665544332211", WORD }, { "constu 127", 127 },
		    { "consts -129", -129 }, { "consts 64", 64 },
		    { "consts -0x7000000000000000", -0x7000000000000000 });
}

TEST(registers_and_memory_are_read_in_the_frame_being_left)
{
	assert_sums({ "breg3 -1", 999 }, { "bregx rbx 200", 1200 }, { "breg7 0", SP },
		    { "breg16 0", IN(1) }, { "breg7 0; deref", WORD },
		    { "breg7 0; deref_size 1", 0x11 }, { "breg7 7; deref_size 1", 0x88 },
		    { "breg7 6; deref_size 2", 0x8877 }, { "breg7 4; deref_size 4", 0x88776655 },
		    { "breg7 0; deref_size 3", 0x332211 }, { "breg7 0; deref_size 8", WORD },
		    { "lit0; breg7 0; xderef", WORD }, { "lit9; lit0; breg7 0; xderef_size 1; plus", 0x1a });
}

TEST(a_register_expression_starts_with_the_cfa_of_its_own_frame)
{
	assert_sums({ "", CFA }, { "nop", CFA }, { "lit16; minus; deref", WORD });
}

TEST(stack_operations_move_the_right_entries)
{
	assert_sums({ "lit3; dup; plus", 6 }, { "lit3; lit4; drop", 3 }, { "lit3; lit4; over", 3 },
		    { "lit3; lit4; pick 0", 4 }, { "lit3; lit4; pick 2", CFA },
		    { "lit3; lit4; swap; minus", 1 },
		    { "lit1; lit2; lit3; rot", 2 }, { "lit1; lit2; lit3; rot; drop", 1 },
		    { "lit1; lit2; lit3; rot; drop; drop", 3 });
}

TEST(arithmetic_wraps_and_only_division_is_signed)
{
	assert_sums({ "consts -5; abs", 5 }, { "lit5; abs", 5 }, { "lit5; neg", -5 },
		    { "lit5; not", ~5UL }, { "lit12; lit10; and", 8 }, { "lit12; lit10; or", 14 },
		    { "lit12; lit10; xor", 6 }, { "lit3; lit5; minus", -2 },
		    { "consts -1; lit3; plus", 2 }, { "lit3; plus_uconst 300", 303 },
		    { "consts -3; lit7; mul", -21 }, { "lit23; lit5; div", 4 },
		    { "consts -23; lit5; div", -4 }, { "lit23; consts -5; div", -4 },
		    { "consts -23; consts -5; div", 4 }, { "lit23; lit5; mod", 3 },
		    { "consts -1; lit10; mod", 5 }, { SMALLEST "consts -1; div", 1UL << 63 },
		    { SMALLEST "abs", 1UL << 63 }, { SMALLEST "neg", 1UL << 63 });
}

TEST(shifts_of_any_length_are_defined)
{
	assert_sums({ "lit3; lit4; shl", 48 }, { "consts -16; lit2; shr", -16UL >> 2 },
		    { "consts -16; lit2; shra", -4 }, { "lit16; lit2; shra", 4 },
		    { "lit1; const1u 63; shl", 1UL << 63 }, { "lit1; const1u 64; shl", 0 },
		    { "consts -1; const1u 64; shr", 0 }, { "consts -9; const2u 256; shra", -1 },
		    { "lit9; const1u 64; shra", 0 }, { "lit1; const8u 0x100000000; shl", 0 });
}

TEST(comparisons_are_signed)
{
	assert_sums({ "consts -1; lit1; lt", 1 }, { "lit1; lit1; lt", 0 }, { "lit1; consts -1; lt", 0 },
		    { "consts -1; lit1; le", 1 }, { "lit1; lit1; le", 1 }, { "lit1; consts -1; le", 0 },
		    { "consts -1; lit1; gt", 0 }, { "lit1; lit1; gt", 0 }, { "lit1; consts -1; gt", 1 },
		    { "consts -1; lit1; ge", 0 }, { "lit1; lit1; ge", 1 }, { "lit1; consts -1; ge", 1 },
		    { "lit0; lit1; eq", 0 }, { "lit1; lit1; eq", 1 }, { "lit2; lit1; eq", 0 },
		    { "lit0; lit1; ne", 1 }, { "lit1; lit1; ne", 0 }, { "lit2; lit1; ne", 1 });
}

TEST(branches_go_both_ways_and_may_reach_the_very_end)
{
	assert_sums({ "lit1; skip 1; lit2", 1 }, { "lit1; lit0; bra 1; lit2", 2 },
		    { "lit1; lit7; bra 1; lit2; nop", 1 },
		    { "lit0; lit5; swap; plus_uconst 3; swap; lit1; minus; dup; bra -10; drop", 15 });
}
/* clang-format on */

static unsigned end_of_cfa_expression(const char *expression)
{
	prepare();
	emit("def_cfa_expression { %s }", expression);
	walk_from_call(IN(1));
	assert_int_equal(t.count, t.end.why == UNSPOOL_STOP_COMPLETE ? 2 : 1);
	return t.end.why;
}

TEST(a_malformed_or_forbidden_expression_is_named)
{
	static const char *const expressions[] = {
		"",
		"dup",
		"lit1; drop",
		"lit1; plus",
		"lit1; swap",
		"lit1; over",
		"lit1; lit1; rot",
		"lit1; pick 1",
		"lit1; pick 255",
		"deref",
		"bra 0",
		"lit1; lit0; div",
		"lit1; lit0; mod",
		"lit1; skip 1",
		"lit1; skip -5",
		"breg7 0; deref_size 9",
		"lit1; .byte 0x0c",
		"lit1; .byte 0xff",
		"lit1; .byte 0",
		"call_frame_cfa",
		"push_object_address",
		"fbreg 0",
		"lit1; call2 0",
		"lit1; form_tls_address",
	};

	for (size_t i = 0; i < ARRAY_SIZE(expressions); i++)
		if (end_of_cfa_expression(expressions[i]) != UNSPOOL_STOP_BAD_EXPRESSION)
			fail_msg("%s: %s", expressions[i], unspool_stop_name(t.end.why));
}

TEST(an_expression_may_hold_16_values_and_no_more)
{
#define FIVE "lit0; lit0; lit0; lit0; lit0;"
	assert_int_equal(end_of_cfa_expression(FIVE FIVE FIVE "breg7 16"), UNSPOOL_STOP_COMPLETE);
	assert_int_equal(end_of_cfa_expression(FIVE FIVE FIVE "lit0; breg7 16"),
			 UNSPOOL_STOP_EXPRESSION_DEPTH);
}

TEST(an_expression_may_run_1000_operations_and_no_more)
{
#define LOOP_997 "const1u 249; lit1; minus; dup; bra -6;"
	assert_int_equal(end_of_cfa_expression(LOOP_997 "nop; nop; breg7 16"),
			 UNSPOOL_STOP_COMPLETE);
	assert_int_equal(end_of_cfa_expression(LOOP_997 "nop; nop; nop; breg7 16"),
			 UNSPOOL_STOP_EXPRESSION_STEPS);
	assert_int_equal(end_of_cfa_expression("skip -3"), UNSPOOL_STOP_EXPRESSION_STEPS);
}

TEST(an_expression_reads_only_declared_memory)
{
	end_of_cfa_expression("const4u 0x30000000; deref");
	assert_end(UNSPOOL_STOP_BAD_READ, NOWHERE);
	end_of_cfa_expression("const4u 0x20001000; deref_size 1");
	assert_end(UNSPOOL_STOP_BAD_READ, TARGET_STACK_TOP);
	assert_int_equal(end_of_cfa_expression("const4u 0x20000ffe; deref_size 4"),
			 UNSPOOL_STOP_BAD_READ);
}

TEST(a_failed_expression_costs_only_its_own_register)
{
	prepare();
	emit("val_expression r12 { lit0; deref }; expression r13 { skip -3 }");
	walk_from_call(IN(1));
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(1), IN_ROOT);
	assert_state(1, R12, UNSPOOL_REG_FAILED);
	assert_state(1, UNSPOOL_REG_R13, UNSPOOL_REG_FAILED);
	assert_reg(1, RBX, 1000);
	assert_true(t.frames[1].sure);
}

TEST(an_address_in_an_expression_moves_with_its_module)
{
	prepare();
	t.module.bias = 0x1000;
	emit("val_expression r12 { addr %lu; deref }", SP - t.module.bias);
	walk_from_call(IN(1));
	assert_reg(1, R12, WORD);
}

TEST(the_rule_of_a_procedure_linkage_table_follows_the_pc)
{
	function(
		1,
		"def_cfa_expression { breg7 8; breg16 0; lit15; and; lit11; ge; lit3; shl; plus }");
	assert_int_equal(frame_size_at(FN(1) + 16 + 10), 8);
	assert_int_equal(frame_size_at(FN(1) + 16 + 11), 16);
}

TEST(a_realigned_frame_loads_its_cfa_from_the_stack)
{
	function(1, "def_cfa_expression { breg6 -8; deref }; expression rbp { breg6 0 }");
	unspool_regs_set(&t.regs, RBP, SP + 0x40);
	poke(SP + 0x38, SP + 0x90, 0xbeef);
	poke(SP + 0x88, IN_ROOT);
	walk_from_call(IN(1));
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(1), IN_ROOT);
	assert_int_equal(t.frames[1].sp, SP + 0x90);
	assert_reg(1, RBP, 0xbeef);
}
