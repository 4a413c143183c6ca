// SPDX-License-Identifier: MIT
/*
 * A 32-bit target with a link register, walked on the host. Its memory is reached through the read
 * hook, and neither that nor its tables are at their target addresses.
 */
#define UNSPOOL_FOREIGN
#include "../../arch/cortex-m/core.c"

#include "support/target.h"

#define FN(n)	 (TARGET_CODE + 0x100 * (n))
#define IN(n)	 (FN(n) + 0x80)
#define THUMB(a) ((a) | 1)
#define ROOT	 9
#define SP	 (TARGET_STACK + 0x800)
#define R4	 4
#define R7	 7

#define BX_LR		  0x4770
#define POP_R4_PC	  0xbd10
#define RETURN_TO_HANDLER 0xfffffff1
#define STACKED_STATUS	  0x01000000

static struct target t;

static void function(struct cfi *table, unsigned n, const char *program)
{
	cfi_cie(table, .code_factor = 2);
	cfi_emit(table, "def_cfa r13 0");
	cfi_fde(table, FN(n), 0x100);
	cfi_emit(table, "%s", program);
}

static unspool_addr register_in(size_t frame, unsigned reg)
{
	unspool_addr value = 0;

	assert_int_equal(unspool_reg(&t.cursors[frame], reg, &value), UNSPOOL_REG_KNOWN);
	return value;
}

/* A leaf, a function that pushes r4 and lr, and one whose CFA counts from r7. */
static void build_snapshot(struct cfi *table)
{
	function(table, ROOT, "undefined r14");
	function(table, 1, "");
	function(table, 2, "advance_loc 1; def_cfa_offset 8; offset r4 2; offset r14 1");
	function(table, 3, "advance_loc 2; def_cfa r7 8; offset r7 2; offset r14 1");
	target_poke(&t, FN(1), BX_LR);
	target_poke(&t, IN(1), BX_LR);
	target_poke(&t, IN(2), POP_R4_PC);
	target_poke(&t, SP, 0x44444444, THUMB(IN(3)));
	target_poke(&t, SP + 0x40, 0x77777777, THUMB(IN(ROOT)));
	unspool_regs_set(&t.regs, UNSPOOL_REG_LR, THUMB(IN(2)));
	unspool_regs_set(&t.regs, R7, SP + 0x40);
	target_start(&t, IN(1), SP, true);
	target_load(&t);
}

static void check_snapshot(void)
{
	target_rewalk(&t);
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(1), IN(2), IN(3), IN(ROOT));
	assert_true(t.frames[3].sure);
	assert_int_equal(t.frames[1].sp, SP);
	assert_int_equal(t.frames[2].sp, SP + 8);
	assert_int_equal(t.frames[3].sp, SP + 0x48);
	assert_int_equal(register_in(3, R4), 0x44444444);
	assert_int_equal(register_in(3, R7), 0x77777777);
}

TEST(a_snapshot_is_walked_by_scan_index_and_header)
{
	static struct cfi header = { .address = TARGET_TABLES - 0x1000 };
	uint32_t index[16];

	assert_int_equal(sizeof(unspool_addr), 4);
	build_snapshot(&t.eh_frame);
	check_snapshot();

	cfi_header(&header, &t.eh_frame, "datarel sdata4");
	t.module.eh_frame_hdr = target_table(&header);
	check_snapshot();

	assert_in_range(unspool_index(&t.module, index, ARRAY_SIZE(index)), 4, ARRAY_SIZE(index));
	check_snapshot();
}

TEST(a_snapshot_is_walked_by_a_loaded_debug_frame)
{
	t.debug_frame.cie_addresses = true;
	build_snapshot(&t.debug_frame);
	check_snapshot();
}

TEST(relative_addresses_wrap_at_32_bits)
{
	t.eh_frame.address = 0xf0000000;
	build_snapshot(&t.eh_frame);
	check_snapshot();
}

TEST(expressions_work_in_32_bits)
{
	function(&t.eh_frame, ROOT, "undefined r14");
	function(
		&t.eh_frame, 1,
		"def_cfa_offset 8; offset r14 1; val_expression r4 { consts -8; lit1; shr };"
		"val_expression r5 { const4u 0x80000000; lit0; lt };"
		"val_expression r6 { breg13 0; deref }; val_expression r7 { addr 0x1234; lit1; plus };"
		"val_expression r8 { lit1; const1u 32; shl };"
		"val_expression r9 { const8u 0x1122334455667788 }");
	target_poke(&t, SP, 0x66666666, THUMB(IN(ROOT)));
	target_start(&t, IN(1), SP, false);
	target_walk(&t);
	assert_int_equal(register_in(1, 4), 0x7ffffffc);
	assert_int_equal(register_in(1, 5), 1);
	assert_int_equal(register_in(1, 6), 0x66666666);
	assert_int_equal(register_in(1, 7), 0x1235);
	assert_int_equal(register_in(1, 8), 0);
	assert_int_equal(register_in(1, 9), 0x55667788);
}

TEST(a_stale_link_register_adds_no_frame_to_a_function_that_saved_it)
{
	build_snapshot(&t.eh_frame);
	target_start(&t, IN(2), SP, true);
	target_walk(&t);
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(2), IN(3), IN(ROOT));
}

TEST(without_cfi_the_link_register_is_a_guess_for_an_interrupted_frame_alone)
{
	build_snapshot(&t.eh_frame);
	t.module.execute_only = true;
	target_start(&t, IN(5), SP, true);
	target_walk(&t);
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(5), IN(2), IN(3), IN(ROOT));
	assert_int_equal(t.frames[1].source, UNSPOOL_SOURCE_LINK);
	assert_false(t.frames[1].sure);

	target_start(&t, IN(5), SP, false);
	target_walk(&t);
	assert_trace(&t, UNSPOOL_STOP_NO_RULE, IN(5));
}

TEST(a_caller_that_never_saved_the_link_register_is_not_repeated)
{
	build_snapshot(&t.eh_frame);
	function(&t.eh_frame, 4, "def_cfa_offset 8");
	function(&t.eh_frame, 5, "def_cfa_offset 8; same_value r14");
	for (unsigned n = 4; n <= 5; n++) {
		target_poke(&t, SP + 4, THUMB(IN(n)));
		target_walk(&t);
		assert_trace(&t, UNSPOOL_STOP_NO_RETURN_ADDRESS, IN(1), IN(2), IN(n));
	}
}

TEST(a_trap_frame_keeps_the_pc_and_the_link_register_apart)
{
	build_snapshot(&t.eh_frame);
	target_poke(&t, SP - 32, 0, 1, 2, 3, 12, THUMB(IN(2)), FN(1), STACKED_STATUS);
	unspool_regs_set(&t.regs, UNSPOOL_REG_LR, RETURN_TO_HANDLER);
	target_start(&t, IN(1), SP - 32, true);
	target_walk(&t);
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(1), FN(1), IN(2), IN(3), IN(ROOT));
	assert_true(t.frames[1].interrupted);
	assert_int_equal(register_in(1, 3), 3);
}

TEST(with_no_read_hook_a_foreign_address_is_never_loaded_from)
{
	build_snapshot(&t.eh_frame);
	t.space.read = NULL;
	target_walk(&t);
	assert_trace(&t, UNSPOOL_STOP_BAD_READ, IN(1), IN(2));
}

static int before_each(void **state)
{
	(void)state;
	target_init(&t);
	target_fill_with_calls(&t);
	return 0;
}

int main(int argc, char **argv)
{
	return run_all_tests(argc, argv, before_each);
}
