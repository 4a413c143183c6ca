// SPDX-License-Identifier: MIT
/* Several modules, code that comes and goes, entry stubs, and an interpreter's frames. */
#include "fixture.h"

static struct unspool_module jit;
static bool jit_is_loaded;

static const struct unspool_module *find_jit(void *context, unspool_addr address)
{
	assert_ptr_equal(context, &t);
	return jit_is_loaded && address >= jit.text.start && address < jit.text.end ? &jit : NULL;
}

/* One function at 0x100 in its own file, in memory that cannot be read. */
static void load_jit(unsigned frame_size)
{
	static struct cfi table;

	table = t.debug_frame;
	cie(&table);
	cfi_fde(&table, 0x100, FN_SIZE);
	cfi_emit(&table, "def_cfa_offset %u", frame_size);
	jit = (struct unspool_module){ .name = "jit",
				       .text = { NOWHERE, NOWHERE + 0x1000 },
				       .bias = NOWHERE,
				       .debug_frame = target_table(&table),
				       .execute_only = true };
	jit_is_loaded = true;
}

TEST(each_module_has_its_own_tables_and_bias)
{
	struct unspool_module modules[2];

	function(1, "");
	load_jit(16);
	target_load(&t);
	modules[0] = jit;
	modules[1] = t.module;
	t.space.modules = modules;
	t.space.module_count = 2;
	poke(SP, NOWHERE + 0x180, 0, IN_ROOT);
	walk_from_call(IN(1));
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(1), NOWHERE + 0x180, IN_ROOT);
	assert_ptr_equal(t.frames[1].module, &modules[0]);
	assert_int_equal(t.frames[1].module_pc, 0x180);
	assert_ptr_equal(unspool_find_module(&t.space, NOWHERE), &modules[0]);
	assert_null(unspool_find_module(&t.space, NOWHERE - 1));
	assert_null(unspool_find_module(&t.space, NOWHERE + 0x1000));
	assert_contains(printed(), "jit");
}

TEST(code_comes_and_goes_through_the_find_hook)
{
	t.space.find_module = find_jit;
	function(1, "");
	poke(SP, NOWHERE + 0x180, IN(1), IN_ROOT);
	load_jit(16);
	walk_from_call(IN(1));
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(1), NOWHERE + 0x180, IN_ROOT);

	jit_is_loaded = false;
	walk_from_call(IN(1));
	assert_end(UNSPOOL_STOP_NO_MODULE, NOWHERE + 0x180);

	load_jit(8);
	walk_from_call(IN(1));
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(1), NOWHERE + 0x180, IN(1), IN_ROOT);
}

static bool insert_script(void *context, const struct unspool_cursor *cursor, unsigned n,
			  struct unspool_frame *frame)
{
	static const char *const labels[] = { "inner.lua:3", "outer.lua:9" };
	unspool_addr sp = 0;

	assert_ptr_equal(context, &t);
	assert_int_equal(unspool_reg(cursor, RSP, &sp), UNSPOOL_REG_KNOWN);
	assert_int_equal(sp, frame->sp);
	frame->label = labels[n % 2];
	return frame->pc == IN(1) && n < 2;
}

TEST(an_interpreter_puts_its_frames_before_the_native_one)
{
	t.space.insert_frame = insert_script;
	chain(2);
	target_walk(&t);
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(0), IN(1), IN(1), IN(1), IN_ROOT);
	assert_string_equal(t.frames[1].label, "inner.lua:3");
	assert_string_equal(t.frames[2].label, "outer.lua:9");
	assert_int_equal(t.frames[2].source, UNSPOOL_SOURCE_INSERTED);
	assert_null(t.frames[0].label);
	assert_null(t.frames[3].label);
	assert_int_equal(t.frames[3].source, UNSPOOL_SOURCE_EH_FRAME);
	assert_int_equal(t.frames[4].number, 4);
	assert_contains(printed(), "inner.lua:3");
	assert_contains(printed(), "outer.lua:9");
}

static bool insert_for_ever(void *context, const struct unspool_cursor *cursor, unsigned n,
			    struct unspool_frame *frame)
{
	(void)context, (void)cursor, (void)n;
	frame->label = "cycle";
	return true;
}

TEST(an_interpreter_with_a_cycle_in_its_frames_cannot_hang_the_walk)
{
	struct unspool_cursor cursor;
	struct unspool_frame frame;
	unsigned count = 0;

	t.space.insert_frame = insert_for_ever;
	chain(1);
	target_load(&t);
	unspool_start(&cursor, &t.space, &t.regs, NULL);
	while (unspool_next(&cursor, &frame))
		assert_in_range(++count, 1, 1000000);
	assert_int_equal(frame.pc, IN_ROOT);
}

/* What a stub pushed, then an error code, then what the processor pushed. */
static const struct unspool_slot trap_slots[] = {
	{ RAX, 0 }, { RBX, 8 }, { RIP, 24 }, { UNSPOOL_REG_CS, 32 }, { RSP, 48 },
};
static const struct unspool_layout trap = { trap_slots, ARRAY_SIZE(trap_slots), 64, true };
static struct unspool_stub stub;

static void declare_stub(unspool_addr frame)
{
	stub = (struct unspool_stub){ .range = { FN(1), FN(2) }, .layout = &trap };
	t.space.stubs = &stub;
	t.space.stub_count = 1;
	function(2, "def_cfa rax 8");
	poke(frame, SP + 0x300, 0xb0b, IN(9), FN(2), KERNEL_CS, 0, SP + 0x200);
	poke(SP + 0x300, IN_ROOT);
}

static void check_stub_is_crossed(void)
{
	walk_from_call(IN(1));
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(1), FN(2), IN_ROOT);
	assert_int_equal(t.frames[1].source, UNSPOOL_SOURCE_STUB);
	assert_int_equal(t.frames[1].sp, SP + 0x200);
	assert_true(t.frames[1].interrupted && t.frames[2].sure);
	assert_reg(2, RBX, 0xb0b);
}

TEST(a_declared_stub_is_crossed_by_its_layout_even_if_it_has_false_cfi)
{
	declare_stub(SP);
	check_stub_is_crossed();
	assert_int_equal(saved_at(1, RBX), SP + 8);
	function(1, "undefined rip");
	check_stub_is_crossed();
}

TEST(a_stub_may_keep_its_frame_at_an_offset_from_any_register)
{
	declare_stub(SP + 0x40);
	stub.offset = 0x40;
	check_stub_is_crossed();
	stub.base = RBP;
	stub.offset = -8;
	walk_from_call(IN(1));
	assert_trace(&t, UNSPOOL_STOP_LOST_REGISTER, IN(1));
	unspool_regs_set(&t.regs, RBP, SP + 0x48);
	check_stub_is_crossed();
}

TEST(a_layout_is_not_sure_at_an_interrupted_instruction_of_its_stub)
{
	declare_stub(SP);
	walk_from_trap(FN(1));
	assert_true(t.count == 1 || !t.frames[1].sure);
}

TEST(a_stub_stops_at_user_mode)
{
	declare_stub(SP);
	poke(SP + 32, USER_CS);
	walk_from_call(IN(1));
	assert_trace(&t, UNSPOOL_STOP_USER_MODE, IN(1));
}

static bool unwind_stub(void *context, const struct unspool_cursor *cursor,
			struct unspool_regs *caller)
{
	unspool_addr sp = 0, frame;

	assert_ptr_equal(context, &t);
	assert_false(unspool_regs_get(caller, RSP, &frame));
	unspool_reg(cursor, RSP, &sp);
	return unspool_read(&t.space, sp, &frame, sizeof(frame)) &&
	       unspool_regs_load(caller, &t.space, &trap, frame);
}

TEST(a_hook_crosses_a_stub_that_no_layout_describes)
{
	declare_stub(SP + 0x100);
	stub.layout = NULL;
	stub.unwind = unwind_stub;
	poke(SP, SP + 0x100);
	check_stub_is_crossed();

	poke(SP + 0x100 + 32, USER_CS);
	walk_from_call(IN(1));
	assert_trace(&t, UNSPOOL_STOP_USER_MODE, IN(1));

	poke(SP, NOWHERE);
	walk_from_call(IN(1));
	assert_trace(&t, UNSPOOL_STOP_BAD_TRAP_FRAME, IN(1));
}

TEST(a_sleeping_task_is_walked_from_its_switch_frame)
{
	static const struct unspool_slot slots[] = { { RBX, 0 }, { RBP, 8 }, { RIP, 16 } };
	static const struct unspool_layout layout = { slots, ARRAY_SIZE(slots), 24, false };

	chain(1);
	poke(SP - 24, 0xb0b, 0, FN(1));
	unspool_regs_set(&t.regs, RAX, 1);
	assert_true(unspool_regs_load(&t.regs, &t.space, &layout, SP - 24));
	target_walk(&t);
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, FN(1), IN_ROOT);
	assert_int_equal(t.frames[0].sp, SP);
	assert_reg(1, RBX, 0xb0b);
	assert_state(0, RAX, UNSPOOL_REG_LOST);
	assert_false(unspool_regs_load(&t.regs, &t.space, &layout, TARGET_STACK_TOP - 16));
}
