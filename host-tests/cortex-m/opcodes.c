// SPDX-License-Identifier: MIT
/* The index, the headers and each opcode, with what EHABI says that they mean. */

/* "r7+16 r4@-8": the CFA, then where each register is saved. Otherwise the reason to stop. */
static const char *rule_text(unspool_addr pc, bool interrupted)
{
	static char text[256];
	struct rule rule;
	stop_t stop = ehabi_rule(&t.module, pc, interrupted, &rule);
	unsigned column;
	int size;

	if (stop)
		return unspool_stop_name(stop);
	size = sprintf(text, "%sr%u%+d", rule.caller.unsure ? "? " : "", rule.cfa_column,
		       (int)rule.cfa_offset);
	for_each_column(column, rule.caller.held)
		size += sprintf(text + size, " r%u@%d", dwarf_number_of(column),
				(int)rule.caller.value[column]);
	return text;
}

/* Up to six bytes, with a header for personality routine 1. */
static const char *run_opcodes(const uint8_t *bytes, size_t count)
{
	uint8_t op[6] = { FINISH, FINISH, FINISH, FINISH, FINISH, FINISH };

	memcpy(op, bytes, count);
	index_words = extab_words = 0;
	add_extab_entry(CODE(0),
			(uint32_t[]){ 0x81010000U | op[0] << 8 | op[1],
				      (uint32_t)op[2] << 24 | op[3] << 16 | op[4] << 8 | op[5] },
			2);
	return rule_text(CODE(8), false);
}

#define assert_opcodes(meaning, ...)                                                         \
	assert_string_equal(                                                                 \
		run_opcodes((uint8_t[]){ __VA_ARGS__ }, sizeof((uint8_t[]){ __VA_ARGS__ })), \
		meaning)

#define REFUSED unspool_stop_name(UNSPOOL_STOP_CANT_UNWIND)
#define DAMAGED unspool_stop_name(UNSPOOL_STOP_BAD_TABLE)

TEST(opcodes_move_the_stack_pointer)
{
	assert_opcodes("r13+0", FINISH, 0x3f);
	assert_opcodes("r13+4", 0x00);
	assert_opcodes("r13+512", 0x3f, 0x3f);
	assert_opcodes("r7-12", 0x01, 0x97, 0x42);
	assert_opcodes("r13+516", 0xb2, 0x00);
	assert_opcodes("r13+66568", 0xb2, 0x81, 0x81, 0x01);
}

TEST(opcodes_pop_core_registers)
{
	assert_opcodes("r13+4 r4@-4", 0xa0);
	assert_opcodes("r13+16 r4@-16 r5@-12 r6@-8 r14@-4", 0xaa);
	assert_opcodes("r13+12 r7@-12 r11@-8 r14@-4", 0x84, 0x88);
	assert_opcodes("r13+8 r4@-8 r15@-4", 0x88, 0x01);
	assert_opcodes("r13+16 r0@-8 r3@-4 r4@-16 r14@-12", POP_R4_LR, 0xb1, 0x09);
}

TEST(opcodes_skip_registers_that_have_no_column)
{
	assert_opcodes("r13+24", 0xc9, 0x82);
	assert_opcodes("r13+64", 0xd7);
	assert_opcodes("r13+16", 0xc8, 0x01);
	assert_opcodes("r13+28", 0xb3, 0x82);
	assert_opcodes("r13+12", 0xb8);
	assert_opcodes("r13+12 r4@-8 r14@-4", 0xb4, POP_R4_LR, 0xb5);
}

TEST(a_realigned_frame_gives_sp_a_slot)
{
	assert_opcodes("r13+8 r0@-8 r13@-8 r14@-4", 0xb1, 0x01, 0x84, 0x00, 0x90);
	assert_opcodes("r13+8 r13@-8 r14@-4", 0x86, 0x00);
}

TEST(opcodes_that_no_rule_can_express_are_refused)
{
	assert_opcodes(REFUSED, 0x80, 0x00);
	assert_opcodes(REFUSED, 0x82, 0x00, POP_R4_LR);
	assert_opcodes(REFUSED, POP_R4_LR, 0x97);
}

TEST(spare_and_cut_off_opcodes_are_damage)
{
	static const uint8_t spare[] = {
		0x9d, 0x9f, 0xb6, 0xb7, 0xc0, 0xc7, 0xca, 0xcf, 0xd8, 0xff
	};

	for (size_t i = 0; i < ARRAY_SIZE(spare); i++)
		assert_opcodes(DAMAGED, spare[i]);
	assert_opcodes(DAMAGED, 0xb1, 0x00);
	assert_opcodes(DAMAGED, 0xb1, 0x10);
	assert_opcodes(DAMAGED, 0, 0, 0, 0, 0, 0x84);
	assert_opcodes(DAMAGED, 0xb2, 0x80, 0x80, 0x80, 0x80, 0x80);
}

TEST(each_kind_of_header_leads_to_its_opcodes)
{
	add_entry(CODE(0x10), INLINE_ENTRY(0, 0, 0));
	add_extab_entry(CODE(0x20), (uint32_t[]){ INLINE_ENTRY(1, 0, 0) }, 1);
	add_extab_entry(CODE(0x30), (uint32_t[]){ 0x82000202 }, 1);
	add_extab_entry(CODE(0x40), (uint32_t[]){ 0x1234, 0x01000000, 0x00000000, 0x3f3f3f3f }, 4);
	assert_string_equal(rule_text(CODE(0x0f), false), unspool_stop_name(UNSPOOL_STOP_NO_RULE));
	assert_string_equal(rule_text(CODE(0x1f), false), "r13+12");
	assert_string_equal(rule_text(CODE(0x20), false), "r13+16");
	assert_string_equal(rule_text(CODE(0x31), false), "r13+24");
	assert_string_equal(rule_text(CODE(0x99), false), "r13+28");
}

TEST(entries_that_leave_their_table_are_damage)
{
	add_entry(CODE(0x10), 0x81010000);
	add_entry(CODE(0x20), 0x83000000);
	add_entry(CODE(0x30), 0x100);
	add_extab_entry(CODE(0x40), (uint32_t[]){ 0x81020000 }, 1);
	add_extab_entry(CODE(0x50), (uint32_t[]){ 0x1234 }, 1);
	for (unsigned offset = 0x11; offset < 0x60; offset += 0x10)
		assert_string_equal(rule_text(CODE(offset), false), DAMAGED);

	add_entry(CODE(0x60), NO_FRAME);
	t.module.exidx.start = (const char *)t.module.exidx.start + 2;
	assert_string_equal(rule_text(CODE(0x61), false), DAMAGED);
}

TEST(the_table_alone_is_sure_of_an_interrupted_pc_only_without_a_frame)
{
	add_entry(CODE(0x10), FRAME_OF_R4_LR);
	add_entry(CODE(0x20), NO_FRAME);
	assert_string_equal(rule_text(CODE(0x10), true), "r13+0");
	assert_string_equal(rule_text(CODE(0x12), true), "? r13+8 r4@-8 r14@-4");
	assert_string_equal(rule_text(CODE(0x22), true), "r13+0");
}

TEST(cantunwind_has_its_own_reason_and_uses_lr_once)
{
	add_entry(CODE(0), CANTUNWIND);
	t.module.execute_only = true;
	unspool_regs_set(&t.regs, UNSPOOL_REG_LR, RETURN(0x40));
	target_start(&t, CODE(0x10), STACK, true);
	target_walk(&t);
	assert_trace(&t, UNSPOOL_STOP_CANT_UNWIND, CODE(0x10), CODE(0x40));
	assert_false(t.frames[1].sure);
}

TEST(the_last_entry_ends_with_the_code)
{
	add_entry(CODE(0), FRAME_OF_R4_LR);
	target_poke(&t, STACK, 4, RETURN(TARGET_CODE_SIZE + 0x10), 4, RETURN(0x20));
	target_start(&t, CODE(0x10), STACK, false);
	target_walk(&t);
	assert_trace(&t, UNSPOOL_STOP_NO_MODULE, CODE(0x10));
}
