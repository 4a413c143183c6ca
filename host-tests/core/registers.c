// SPDX-License-Identifier: MIT
/* Starting registers, what the cursor knows of each, and their names. */
#include "fixture.h"

/* System V psABI for x86_64, 3.2.1. */
static bool is_callee_saved(unsigned reg)
{
	return reg == RBX || reg == RBP || (reg >= R12 && reg <= UNSPOOL_REG_R15);
}

static void set_all_registers(void)
{
	for (unsigned reg = 0; reg < 16; reg++)
		unspool_regs_set(&t.regs, reg, 100 + reg);
}

TEST(with_no_rule_a_register_is_kept_or_lost_as_the_abi_says)
{
	set_all_registers();
	chain(2);
	target_walk(&t);
	for (unsigned reg = 0; reg < 16; reg++) {
		assert_reg(0, reg, reg == RSP ? SP : 100 + reg);
		assert_int_equal(saved_at(2, reg), 0);
		if (is_callee_saved(reg))
			assert_reg(2, reg, 100 + reg);
		else if (reg != RSP)
			assert_state(1, reg, UNSPOOL_REG_LOST);
	}
	assert_reg(2, RSP, SP + 32);
	assert_reg(2, RIP, IN_ROOT);
}

TEST(same_value_keeps_a_register_that_the_abi_would_lose)
{
	set_all_registers();
	function(1, "same_value rax");
	poke(SP, IN_ROOT);
	walk_from_call(IN(1));
	assert_reg(1, RAX, 100);
}

TEST(each_state_of_a_register_is_told_apart_and_lasts_until_a_rule_replaces_it)
{
	unspool_addr untouched = 7;

	unspool_regs_set(&t.regs, RBX, 1);
	unspool_regs_set(&t.regs, R12, 2);
	function(1, "undefined rbx; offset r12 0x100000");
	function(2, "");
	function(3, "def_cfa_offset 16; offset rbx 2; offset r12 2; offset rbp 2");
	poke(SP, IN(2), IN(3), 55, IN_ROOT);
	walk_from_call(IN(1));
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(1), IN(2), IN(3), IN_ROOT);
	for (size_t frame = 1; frame <= 2; frame++) {
		assert_state(frame, RBX, UNSPOOL_REG_UNDEFINED);
		assert_state(frame, R12, UNSPOOL_REG_FAILED);
		assert_state(frame, RBP, UNSPOOL_REG_LOST);
	}
	unspool_reg(&t.cursors[1], R12, &untouched);
	assert_int_equal(untouched, 7);
	assert_reg(3, RBX, 55);
	assert_reg(3, R12, 55);
	assert_reg(3, RBP, 55);
}

TEST(a_saved_location_is_kept_through_frames_that_leave_the_register_alone)
{
	function(1, "def_cfa_offset 16; offset rbx 2");
	function(2, "register r12 rbx");
	poke(SP, 55, IN(2), IN_ROOT);
	walk_from_call(IN(1));
	assert_int_equal(saved_at(0, RBX), 0);
	assert_int_equal(saved_at(2, RBX), SP);
	assert_int_equal(saved_at(2, R12), SP);
	assert_int_equal(saved_at(2, RSP), 0);
	assert_int_equal(saved_at(2, 1000), 0);
}

TEST(a_trap_frame_restores_every_general_register)
{
	cie(&t.eh_frame, .augmentation = "zRS");
	function(1, "def_cfa_offset 136");
	for (unsigned reg = 0; reg < 16; reg++) {
		emit("offset %u %u", reg, 17 - reg);
		poke(SP + 8 * reg, reg == RSP ? SP + 0x200 : 100 + reg);
	}
	poke(SP + 128, IN_ROOT);
	walk_from_call(IN(1));
	for (unsigned reg = 0; reg < 16; reg++)
		assert_reg(1, reg, reg == RSP ? SP + 0x200 : 100 + reg);
}

/* "pop %rbx" has run, and compilers leave its rule pointing to the slot, which is now below SP. */
static void after_a_pop(void)
{
	function(1, "offset rbx 2");
	poke(SP - 8, 0xdead, IN_ROOT);
	unspool_regs_set(&t.regs, RBX, 0xb0b);
}

TEST(a_register_popped_before_an_interrupt_is_not_read_from_below_sp)
{
	after_a_pop();
	walk_from_trap(IN(1));
	assert_reg(1, RBX, 0xb0b);
	assert_int_equal(saved_at(1, RBX), 0);
}

TEST(a_red_zone_makes_slots_below_sp_valid)
{
	after_a_pop();
	t.module.red_zone = true;
	walk_from_trap(IN(1));
	assert_reg(1, RBX, 0xdead);
}

TEST(a_walk_needs_both_pc_and_sp)
{
	target_walk(&t);
	assert_int_equal(t.count, 0);
	assert_int_equal(t.end.why, UNSPOOL_STOP_NO_REGISTERS);

	unspool_regs_set(&t.regs, RSP, SP);
	assert_int_equal(target_walk(&t), 0);
	assert_int_equal(t.end.why, UNSPOOL_STOP_NO_REGISTERS);

	unspool_regs_clear(&t.regs);
	unspool_regs_set_pc(&t.regs, IN_ROOT, true);
	target_walk(&t);
	assert_int_equal(t.end.why, UNSPOOL_STOP_NO_REGISTERS);
}

TEST(a_register_that_was_not_given_is_never_taken_for_zero)
{
	function(1, "def_cfa rbp 16");
	walk_from_call(IN(1));
	assert_trace(&t, UNSPOOL_STOP_LOST_REGISTER, IN(1));
}

TEST(registers_are_set_read_and_cleared_by_dwarf_number)
{
	unspool_addr value = 0;

	memset(&t.regs, 0xff, sizeof(t.regs));
	unspool_regs_clear(&t.regs);
	assert_false(t.regs.interrupted || t.regs.unsure);
	unspool_regs_set(&t.regs, 17, 1);
	unspool_regs_set(&t.regs, 256 + RBX, 1);
	unspool_regs_set(&t.regs, -1U, 1);
	for (unsigned reg = 0; reg < 300; reg++)
		assert_false(unspool_regs_get(&t.regs, reg, &value));
	unspool_regs_set(&t.regs, RBX, 42);
	assert_true(unspool_regs_get(&t.regs, RBX, &value));
	assert_int_equal(value, 42);
}

TEST(stale_registers_make_every_frame_unsure)
{
	chain(2);
	t.regs.unsure = true;
	assert_int_equal(target_walk(&t), 3);
	assert_false(t.frames[0].sure || t.frames[1].sure || t.frames[2].sure);
}

/* System V psABI for x86_64, "DWARF Register Number Mapping". */
TEST(registers_have_the_names_of_the_abi)
{
	static const char *const names[] = {
		"rax",		"rdx",
		"rcx",		"rbx",
		"rsi",		"rdi",
		"rbp",		"rsp",
		"r8",		[15] = "r15",
		"rip",		"xmm0",
		[32] = "xmm15", "st0",
		[40] = "st7",	"mm0",
		[48] = "mm7",	"rflags",
		"es",		"cs",
		"ss",		"ds",
		"fs",		"gs",
		"r56",		[58] = "fs.base",
		"gs.base",	[62] = "tr",
		"ldtr",		"mxcsr",
		"fcw",		"fsw",
		"xmm16",	[82] = "xmm31",
		"r83",		[118] = "k0",
		[125] = "k7",
	};
	char name[UNSPOOL_REG_NAME_SIZE];

	for (unsigned reg = 0; reg < ARRAY_SIZE(names); reg++)
		if (names[reg])
			assert_string_equal(unspool_reg_name(reg, name), names[reg]);
	assert_string_equal(unspool_reg_name(-1U, name), "r4294967295");
}

TEST(capture_gives_the_callee_saved_registers_of_its_caller)
{
	unspool_addr value = 0, sp;

	__asm__ volatile("mov %%rsp, %0" : "=r"(sp));
	unspool_capture(&t.regs);
	assert_false(t.regs.interrupted);
	for (unsigned reg = 0; reg < 16; reg++)
		assert_int_equal(unspool_regs_get(&t.regs, reg, &value),
				 is_callee_saved(reg) || reg == RSP);
	unspool_regs_get(&t.regs, RSP, &value);
	assert_int_equal(value, sp);
	unspool_regs_get(&t.regs, RBP, &value);
	assert_ptr_equal(value, __builtin_frame_address(0));
}
