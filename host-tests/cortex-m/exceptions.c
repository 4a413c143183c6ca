// SPDX-License-Identifier: MIT
/* EXC_RETURN in the forms that QEMU's boards do not all make, frame records, and causes. */

#define PSP_VALUE (STACK + 0x400)
#define THUMB	  0x01000000

/* A handler that has pushed r4 and LR, over code that is outermost. */
static void walk_from_handler(uint32_t exc_return)
{
	add_entry(CODE(0), FRAME_OF_R4_LR);
	add_outermost(CODE(0x100));
	target_poke(&t, STACK - 8, 4, exc_return);
	unspool_regs_set(&t.regs, UNSPOOL_REG_PSP, PSP_VALUE);
	target_start(&t, CODE(0x10), STACK - 8, false);
	target_walk(&t);
}

static unspool_addr reg_of_frame(size_t frame, unsigned reg)
{
	unspool_addr value = 0;

	assert_int_equal(unspool_reg(&t.cursors[frame], reg, &value), UNSPOOL_REG_KNOWN);
	return value;
}

TEST(exc_return_chooses_the_stack_and_the_size_of_the_frame)
{
	static const struct {
		uint32_t exc_return, frame, size;
	} cases[] = {
		{ 0xfffffff1, STACK, 0x20 },	 { 0xfffffff9, STACK, 0x20 },
		{ 0xfffffffd, PSP_VALUE, 0x20 }, { 0xffffffe1, STACK, 0x68 },
		{ 0xffffffe9, STACK, 0x68 },	 { 0xffffffed, PSP_VALUE, 0x68 },
		{ 0xffffffb8, STACK, 0x20 },	 { 0xffffffac, PSP_VALUE, 0x68 },
	};

	for (unsigned i = 0; i < 2 * ARRAY_SIZE(cases); i++) {
		unsigned padded = i & 1;

		index_words = 0;
		memset(t.ram, 0, 0x1000);
		target_poke(&t, cases[i / 2].frame, 10, 11, 12, 13, 22, 24, CODE(0x100),
			    THUMB | padded << 9);
		walk_from_handler(cases[i / 2].exc_return);
		assert_trace(&t, UNSPOOL_STOP_COMPLETE, CODE(0x10), CODE(0x100));
		assert_true(t.frames[1].interrupted && t.frames[1].sure);
		assert_int_equal(t.frames[1].sp,
				 cases[i / 2].frame + cases[i / 2].size + 4 * padded);
		assert_int_equal(reg_of_frame(1, 3), 13);
		assert_int_equal(reg_of_frame(1, 12), 22);
		assert_int_equal(reg_of_frame(1, UNSPOOL_REG_LR), 24);
	}
}

TEST(a_secure_frame_may_begin_with_the_callee_saved_registers)
{
	target_poke(&t, STACK, 0xfefa125b, 0, 14, 15, 16, 17, 18, 19, 20, 21, 10, 11, 12, 13, 22,
		    24, CODE(0x100), THUMB);
	walk_from_handler(0xffffffd9);
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, CODE(0x10), CODE(0x100));
	assert_int_equal(t.frames[1].sp, STACK + 0x48);
	for (unsigned reg = 0; reg <= 12; reg++)
		assert_int_equal(reg_of_frame(1, reg), 10 + reg);
}

TEST(frames_out_of_reach_have_named_reasons)
{
	static const struct {
		uint32_t lr;
		unsigned why;
	} cases[] = {
		{ 0xfffffff8, UNSPOOL_STOP_SECURE },	{ 0xfeffffff, UNSPOOL_STOP_SECURE },
		{ 0xffffffb9, UNSPOOL_STOP_USER_MODE }, { 0xfffffffb, UNSPOOL_STOP_BAD_TRAP_FRAME },
		{ 0xffffffff, UNSPOOL_STOP_NO_MODULE },
	};

	for (unsigned i = 0; i < ARRAY_SIZE(cases); i++) {
		index_words = 0;
		walk_from_handler(cases[i].lr);
		assert_trace(&t, cases[i].why, CODE(0x10));
	}
}

TEST(the_adapter_gives_the_interrupted_registers_or_says_that_it_cannot)
{
	struct unspool_exception exception = {
		{ 14, 15, 16, 17, 18, 19, 20, 21 }, STACK, PSP_VALUE, 0xffffffed
	};

	add_outermost(CODE(0x100));
	target_poke(&t, PSP_VALUE, 10, 11, 12, 13, 22, 24, CODE(0x100), THUMB | 1 << 9);
	assert_true(unspool_regs_from_exception(&t.regs, &t.space, &exception));
	target_walk(&t);
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, CODE(0x100));
	assert_int_equal(t.frames[0].sp, PSP_VALUE + 0x6c);
	for (unsigned reg = 0; reg <= 12; reg++)
		assert_int_equal(reg_of_frame(0, reg), 10 + reg);

	exception.psp = TARGET_STACK_TOP - 16;
	assert_false(unspool_regs_from_exception(&t.regs, &t.space, &exception));
	target_walk(&t);
	assert_int_equal(t.frames[0].pc, UNSPOOL_PC_UNKNOWN);
	assert_false(t.frames[0].sure);

	exception.exc_return = 0xfffffffc;
	assert_false(unspool_regs_from_exception(&t.regs, &t.space, &exception));
	assert_int_equal(target_walk(&t), 0);
	assert_int_equal(t.end.why, UNSPOOL_STOP_SECURE);
}

TEST(r7_is_followed_only_in_a_module_that_declares_records)
{
	target_fill_with_calls(&t);
	add_outermost(CODE(0x100));
	target_poke(&t, STACK + 0x10, STACK + 0x30, RETURN(0x40));
	target_poke(&t, STACK + 0x30, 0, RETURN(0x140));
	unspool_regs_set(&t.regs, UNSPOOL_REG_R7, STACK + 0x10);
	target_start(&t, CODE(0x10), STACK, false);
	target_walk(&t);
	assert_trace(&t, UNSPOOL_STOP_NO_TABLES, CODE(0x10));

	t.module.frame_pointers = true;
	target_walk(&t);
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, CODE(0x10), CODE(0x40), CODE(0x140));
	assert_true(t.frames[2].sure);
}

static void collect_text(void *context, const char *text, size_t size)
{
	g_string_append_len(context, text, (gssize)size);
}

static void assert_cause(const char *words, unspool_addr number, unspool_addr cfsr,
			 unspool_addr extra)
{
	GString *text = g_string_new("");

	unspool_print_cause(&(struct unspool_writer){ collect_text, text },
			    &(struct unspool_cause){ number, cfsr, 0x1234, extra });
	assert_string_equal(text->str, words);
	g_string_free(text, true);
}

TEST(causes_are_put_in_words)
{
	assert_cause("NMI", 2, 0, 0);
	assert_cause("interrupt 0", 16, 0, 0);
	assert_cause("HardFault, vector unreadable", 3, 0, 0x00000002);
	assert_cause("HardFault, breakpoint", 3, 0, 0x80000000);
	assert_cause("HardFault, imprecise bus error", 3, 0x00000400, 0x40000000);
	assert_cause("MemManage, access forbidden at 0x00001234", 4, 0x00000082, 0);
	assert_cause("MemManage, MPU fault on unstacking, MPU fault on FP save", 4, 0x00000028, 0);
	assert_cause("BusFault, bus error on fetch, bus error on unstacking, bus error on FP save",
		     5, 0x00002900, 0);
	assert_cause("UsageFault, bad EXC_RETURN", 6, 0x00040000, 0);
	assert_cause("SecureFault, secure memory at 0x00001234", 7, 0, 0x48 << UNSPOOL_SFSR_SHIFT);
}
