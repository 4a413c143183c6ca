// SPDX-License-Identifier: MIT
/* Each option, which must act alike on the cursor, the array and the printed form. */
#include "fixture.h"

static void check_array(unsigned why, const unspool_addr *pcs, size_t count)
{
	unspool_addr *found = guarded_alloc(8 * sizeof(*found));
	struct unspool_options options = t.options;
	struct unspool_end end;

	options.regs = options.regs ?: &t.regs;
	assert_int_equal(unspool_backtrace(&t.space, found, 8, &options, &end), count);
	assert_memory_equal(found, pcs, count * sizeof(*pcs));
	assert_int_equal(end.why, why);
}

static void check_printed(unsigned why, const unspool_addr *pcs, size_t count)
{
	const char *text = printed();
	char *rest;

	assert_int_equal(t.end.why, why);
	assert_contains(text, unspool_stop_name(why));
	for (size_t i = 0; i < count; i++, text = rest) {
		assert_contains(text, "#");
		assert_int_equal(strtoul(strchr(text, '#') + 1, &rest, 10), i);
		assert_int_equal(strtoul(rest, &rest, 16), pcs[i]);
	}
	assert_lacks(text, "#");
}

#define assert_all_forms(why, ...)                          \
	do {                                                \
		const unspool_addr pcs[] = { __VA_ARGS__ }; \
		target_walk(&t);                            \
		assert_trace(&t, why, __VA_ARGS__);         \
		check_array(why, pcs, ARRAY_SIZE(pcs));     \
		check_printed(why, pcs, ARRAY_SIZE(pcs));   \
	} while (0)

TEST(with_no_options_every_frame_is_given)
{
	chain(3);
	assert_all_forms(UNSPOOL_STOP_COMPLETE, IN(0), IN(1), IN(2), IN_ROOT);
}

TEST(start_registers_in_the_options_win)
{
	struct unspool_regs other = { 0 };

	chain(3);
	unspool_regs_set_pc(&other, IN(2), false);
	unspool_regs_set(&other, RSP, SP + 32);
	t.options.regs = &other;
	assert_all_forms(UNSPOOL_STOP_COMPLETE, IN(2), IN_ROOT);
}

TEST(max_frames_is_the_reason_only_if_more_frames_follow)
{
	chain(2);
	t.options.max_frames = 2;
	assert_all_forms(UNSPOOL_STOP_MAX_FRAMES, IN(0), IN(1));
	t.options.max_frames = 3;
	assert_all_forms(UNSPOOL_STOP_COMPLETE, IN(0), IN(1), IN_ROOT);
}

TEST(an_array_is_never_overrun_and_says_when_it_was_too_small)
{
	struct unspool_end end;

	chain(2);
	target_load(&t);
	t.options.regs = &t.regs;
	for (size_t max = 0; max <= 3; max++) {
		unspool_addr *pcs = guarded_alloc(max * sizeof(*pcs));

		assert_int_equal(unspool_backtrace(&t.space, pcs, max, &t.options, NULL), max);
		unspool_backtrace(&t.space, pcs, max, &t.options, &end);
		assert_int_equal(end.why,
				 max < 3 ? UNSPOOL_STOP_MAX_FRAMES : UNSPOOL_STOP_COMPLETE);
	}
}

TEST(call_sites_replace_return_addresses_but_not_an_interrupted_pc)
{
	chain(2);
	t.regs.interrupted = true;
	t.options.call_sites = true;
	assert_all_forms(UNSPOOL_STOP_COMPLETE, IN(0), IN(1) - 1, IN_ROOT - 1);
}

TEST(skipped_frames_are_not_numbered_and_do_not_count_towards_the_maximum)
{
	chain(5);
	t.options.skip = 2;
	t.options.max_frames = 2;
	assert_all_forms(UNSPOOL_STOP_MAX_FRAMES, IN(2), IN(3));
	t.options.skip = 100;
	assert_int_equal(target_walk(&t), 0);
	assert_int_equal(t.end.why, UNSPOOL_STOP_COMPLETE);
}

TEST(only_the_leading_frames_of_a_skipped_module_are_hidden)
{
	const struct unspool_module *modules[] = { &t.module, NULL };

	chain(5);
	poke(SP + 16 * 3 + 8, IN(1));
	modules[1] = split_module(0, 2);
	t.options.skip_modules = modules;
	t.options.skip_module_count = 2;
	assert_all_forms(UNSPOOL_STOP_COMPLETE, IN(2), IN(3), IN(1), IN_ROOT);
	t.options.skip = 1;
	assert_all_forms(UNSPOOL_STOP_COMPLETE, IN(3), IN(1), IN_ROOT);
}

TEST(a_walk_ends_before_a_frame_in_a_stop_module)
{
	const struct unspool_module *modules[] = { &t.module, NULL };

	chain(4);
	modules[1] = split_module(2, 3);
	t.options.stop_modules = modules;
	t.options.stop_module_count = 2;
	assert_all_forms(UNSPOOL_STOP_AT_MODULE, IN(0), IN(1));
	assert_int_equal(t.end.where, IN(2));
}

TEST(frames_whose_call_site_is_in_the_excluded_range_are_hidden)
{
	chain(5);
	t.options.exclude = (struct unspool_range){ IN(1), IN(3) };
	assert_all_forms(UNSPOOL_STOP_COMPLETE, IN(0), IN(1), IN(4), IN_ROOT);
}

TEST(the_three_forms_agree_across_a_trap_and_a_cfa_in_another_register)
{
	function(1, "def_cfa_offset 16; offset rbx 2");
	trap_function(2);
	function(3, "def_cfa rbx 8");
	poke(SP, SP + 0x200, IN(2), FN(3), KERNEL_CS, 0, SP + 0x100);
	poke(SP + 0x200, IN_ROOT);
	target_start(&t, IN(1), SP, false);
	assert_all_forms(UNSPOOL_STOP_COMPLETE, IN(1), IN(2), FN(3), IN_ROOT);
}
