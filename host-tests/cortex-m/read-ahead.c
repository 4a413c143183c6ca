// SPDX-License-Identifier: MIT
/* Interrupted code in shapes that the boards' workload does not reach. */

#define CALLER	   0x1004 /* follows a call */
#define OUTER	   0x1008
#define BY_POINTER 0x100a /* follows a call that does not say where it went */
#define FLAG_ZERO  0x40000000
#define IT_EQ	   0x00000800 /* at the last instruction of a block */

/* The CFI that clang gives "push {r4, lr}", which is all that it gives a function. */
#define BEGIN	 ".cfi_startproc;"
#define PROLOGUE "push {r4, lr}; .cfi_def_cfa_offset 8; .cfi_offset lr, -4; .cfi_offset r4, -8;"
#define END	 ".cfi_endproc;"

static void load_debug_frame(const char *file)
{
	static char *table;
	g_autofree char *path = g_strconcat(file, ".cfi", NULL);
	size_t size;

	command_output("f=%s; arm-none-eabi-ld -e 0 -Ttext=%#x $f.o -o $f.out && "
		       "arm-none-eabi-objcopy --dump-section .debug_frame=$f.cfi $f.out",
		       file, (unsigned)CODE(0));
	g_free(table);
	assert_true(g_file_get_contents(path, &table, &size, NULL));
	t.module.debug_frame = target_bytes(table, size, 0);
}

/* Assembles @text at the start of the code, and interrupts it at "here". */
static void interrupt_in(const char *text, uint32_t xpsr)
{
	static const char file[] = "build/tests/cortex-m/snippet";
	char *source = g_strdup_printf(
		".syntax unified; .thumb; .cfi_sections .debug_frame\n"
		"start: %s; .ltorg\n"
		".org 0xff0; .word here - start; .org 0x1000; bl start; bl start; blx r3\n",
		text);
	uint32_t here;
	char *code;
	size_t size;

	assert_true(g_file_set_contents(file, source, -1, NULL));
	command_output("f=%s; arm-none-eabi-as -march=armv7e-m -mfpu=fpv4-sp-d16 $f -o $f.o && "
		       "arm-none-eabi-objcopy -O binary $f.o $f",
		       file);
	assert_true(g_file_get_contents(file, &code, &size, NULL));
	target_write(&t, CODE(0), code, size);
	if (strstr(text, ".cfi_startproc"))
		load_debug_frame(file);
	memcpy(&here, code + 0xff0, sizeof(here));
	g_free(source);
	g_free(code);

	add_outermost(CODE(0x1000));
	unspool_regs_set(&t.regs, UNSPOOL_REG_XPSR, THUMB | xpsr);
	target_start(&t, CODE(here), STACK, true);
	target_walk(&t);
}

static void set_lr(unspool_addr value)
{
	unspool_regs_set(&t.regs, UNSPOOL_REG_LR, value);
}

static void assert_caller(unspool_addr frame_size)
{
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, t.frames[0].pc, CODE(CALLER));
	assert_true(t.frames[1].sure);
	assert_int_equal(t.frames[1].sp, STACK + frame_size);
}

static void assert_no_sure_caller(void)
{
	assert_true(t.count == 1 || !t.frames[1].sure);
}

TEST(lr_is_the_caller_of_a_leaf_but_not_of_a_function_that_saved_it)
{
	set_lr(RETURN(CALLER));
	interrupt_in("here: adds r0, #1; bx lr", 0);
	assert_caller(0);

	set_lr(RETURN(OUTER));
	target_poke(&t, STACK + 16, 44, RETURN(CALLER));
	interrupt_in("here: add sp, #8; vpop {d8}; pop {r4, pc}", 0);
	assert_caller(24);
	assert_int_equal(reg_of_frame(1, 4), 44);
}

TEST(an_overflow_in_a_prologue_has_the_frame_built_so_far)
{
	add_entry(CODE(0), INLINE_ENTRY(0x03, POP_R4_LR, FINISH));
	set_lr(RETURN(CALLER));
	interrupt_in("bx lr; here: push {r4, lr}; sub sp, #16; bl start", 0);
	assert_caller(0);

	set_lr(0);
	target_poke(&t, STACK, 44, RETURN(CALLER));
	interrupt_in("push {r4, lr}; here: sub sp, #16; bl start", 0);
	assert_caller(8);
}

TEST(veneers_of_both_linkers_are_tail_calls)
{
	static const struct {
		const char *text;
		unsigned pushed;
	} veneers[] = {
		{ "here: ldr.w pc, [pc]; .word 1", 0 },
		{ "here: movw ip, #1; movt ip, #2; bx ip", 0 },
		{ "push {r0}; here: ldr r0, =0x12345; mov ip, r0; pop {r0}; bx ip", 4 },
		{ "push {r0, r1}; here: ldr r0, =0x12345; str r0, [sp, #4]; pop {r0, pc}", 8 },
		{ "push {r0, r1}; str r0, [sp, #4]; here: pop {r0, pc}", 8 },
	};

	set_lr(RETURN(CALLER));
	target_poke(&t, STACK, RETURN(OUTER), RETURN(OUTER));
	for (size_t i = 0; i < ARRAY_SIZE(veneers); i++) {
		interrupt_in(veneers[i].text, 0);
		assert_caller(veneers[i].pushed);
	}
}

TEST(a_variadic_function_on_armv6m_returns_through_a_low_register)
{
	set_lr(RETURN(OUTER));
	unspool_regs_set(&t.regs, 3, RETURN(CALLER));
	interrupt_in("pop {r3}; here: add sp, #16; bx r3", 0);
	assert_caller(16);
}

TEST(an_it_block_goes_on_as_it_began)
{
	static const char text[] = "itt eq; popeq {r4, lr}; here: bxeq lr; pop {r4, pc}";

	target_poke(&t, STACK, 44, RETURN(CALLER));
	set_lr(RETURN(OUTER));
	interrupt_in(text, IT_EQ);
	assert_caller(8);

	set_lr(RETURN(CALLER));
	target_poke(&t, STACK, 44, RETURN(OUTER));
	interrupt_in(text, IT_EQ | FLAG_ZERO);
	assert_caller(0);
}

TEST(a_computed_goto_is_not_taken_for_a_tail_call)
{
	add_entry(CODE(0), FRAME_OF_R4_LR);
	set_lr(RETURN(OUTER));
	target_poke(&t, STACK, 44, RETURN(CALLER));
	unspool_regs_set(&t.regs, 3, RETURN(0x20));
	interrupt_in("nop; here: bx r3; .org 0x20; pop {r4, pc}", 0);
	assert_caller(8);

	set_lr(RETURN(BY_POINTER));
	interrupt_in("nop; here: ldr r3, [r0]; bx r3", 0);
	assert_no_sure_caller();
}

TEST(a_function_with_no_frame_may_jump_anywhere)
{
	add_entry(CODE(0), NO_FRAME);
	set_lr(RETURN(CALLER));
	interrupt_in("ldr r3, [r0]; here: ldr r3, [r3]; bx r3", 0);
	assert_caller(0);
}

TEST(what_follows_a_call_or_a_trap_is_not_read)
{
	set_lr(RETURN(BY_POINTER));
	interrupt_in("here: nop; bl start; bx lr", 0);
	assert_no_sure_caller();
	interrupt_in("here: udf #0; bx lr", 0);
	assert_no_sure_caller();
	interrupt_in("here: b here", 0);
	assert_no_sure_caller();
}

TEST(a_caller_that_no_table_covers_is_guessed_from_its_epilogue)
{
	set_lr(RETURN(0x14));
	target_poke(&t, STACK, RETURN(OUTER), RETURN(OUTER), 44, RETURN(CALLER));
	interrupt_in("here: bx lr; .org 0x10; bl start; bl start; add sp, #8; pop {r4, pc}", 0);
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, CODE(0), CODE(0x14), CODE(CALLER));
	assert_true(t.frames[1].sure);
	assert_false(t.frames[2].sure);
}

TEST(a_trap_may_come_before_the_prologue)
{
	add_entry(CODE(0), FRAME_OF_R4_LR);
	set_lr(RETURN(CALLER));
	target_poke(&t, STACK, 44, RETURN(OUTER));
	interrupt_in("cbz r0, here; push {r4, lr}; bl start; pop {r4, pc}; here: udf #0", 0);
	assert_caller(0);
}

TEST(a_function_that_was_called_by_pointer_may_stop_before_its_prologue)
{
	static const char *const stops[] = { "udf #0", "b here" };

	set_lr(RETURN(0x22));
	target_poke(&t, STACK, 44, RETURN(CALLER));
	for (size_t i = 0; i < ARRAY_SIZE(stops); i++) {
		g_autofree char *text = g_strconcat(
			BEGIN "cbz r0, here;" PROLOGUE "bl start; pop {r4, pc}; here:", stops[i],
			";" END ".org 0x1e;" BEGIN PROLOGUE "blx r3; pop {r4, pc};" END, NULL);

		interrupt_in(text, 0);
		assert_trace(&t, UNSPOOL_STOP_COMPLETE, CODE(10), CODE(0x22), CODE(CALLER));
		assert_true(t.frames[1].sure);
	}
}

TEST(a_trap_that_no_path_is_known_to_reach_is_a_guess)
{
	set_lr(RETURN(OUTER));
	target_poke(&t, STACK, 44, RETURN(CALLER));
	interrupt_in(BEGIN "cbz r0, 1f;" PROLOGUE "pop {r4, pc}; 1: mov pc, r1; here: udf #0;" END,
		     0);
	assert_no_sure_caller();
}

TEST(a_recursive_function_may_trap_before_its_prologue)
{
	set_lr(RETURN(8));
	target_poke(&t, STACK, 44, RETURN(8), 44, RETURN(CALLER));
	interrupt_in(BEGIN "cbz r0, here;" PROLOGUE "bl start; pop {r4, pc}; here: udf #0;" END, 0);
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, CODE(10), CODE(8), CODE(8), CODE(CALLER));
}

TEST(a_trap_after_a_call_has_the_frame_of_that_call)
{
	add_entry(CODE(0), FRAME_OF_R4_LR);
	set_lr(RETURN(6));
	target_poke(&t, STACK, 44, RETURN(CALLER));
	interrupt_in("push {r4, lr}; bl start; cbz r0, here; pop {r4, pc}; here: udf #0", 0);
	assert_caller(8);
}

TEST(a_path_does_not_run_on_into_the_next_function)
{
	static const unspool_addr links[] = { RETURN(6), RETURN(CALLER), RETURN(OUTER) };

	target_poke(&t, STACK, 44, RETURN(CALLER));
	for (size_t i = 0; i < ARRAY_SIZE(links); i++) {
		set_lr(links[i]);
		interrupt_in(BEGIN PROLOGUE "blx r1; blx r1; here: str r0, [r0];" END BEGIN
					    "bx lr;" END,
			     0);
		assert_caller(8);
	}
}

TEST(the_next_entry_of_exidx_ends_a_function)
{
	add_entry(CODE(0), FRAME_OF_R4_LR);
	add_entry(CODE(8), NO_FRAME);
	set_lr(RETURN(4));
	target_poke(&t, STACK, 44, RETURN(CALLER));
	interrupt_in("push {r4, lr}; blx r1; nop; here: str r0, [r0]; bx lr", 0);
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, CODE(6), CODE(CALLER));
	assert_int_equal(t.frames[1].sp, STACK + 8);
}

TEST(a_stale_link_shows_that_a_path_has_run_off)
{
	add_entry(CODE(0), FRAME_OF_R4_LR);
	set_lr(RETURN(4));
	target_poke(&t, STACK, 44, RETURN(CALLER));
	interrupt_in("push {r4, lr}; blx r1; here: str r0, [r0]; push {r4, lr}; pop {r4, pc}", 0);
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, CODE(4), CODE(CALLER));
	assert_false(t.frames[1].sure);
}

TEST(a_tail_call_may_go_to_the_next_function)
{
	set_lr(RETURN(CALLER));
	target_poke(&t, STACK, 44, RETURN(OUTER));
	interrupt_in(BEGIN PROLOGUE "pop {r4, lr}; here: b.w 1f;" END "1: bx lr", 0);
	assert_caller(0);
}

TEST(code_that_cannot_be_read_leaves_a_frame_unsure)
{
	add_entry(CODE(0), FRAME_OF_R4_LR);
	t.module.execute_only = true;
	set_lr(RETURN(CALLER));
	target_poke(&t, STACK, 44, RETURN(CALLER));
	interrupt_in("push {r4, lr}; here: pop {r4, pc}", 0);
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, CODE(2), CODE(CALLER));
	assert_false(t.frames[1].sure);
}
