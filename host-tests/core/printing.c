// SPDX-License-Identifier: MIT
/* The printed form: lines, folding and the line limit. */
#include <stdio.h>

#include "fixture.h"
#include "support/random.h"

static unsigned count_of(const char *text, const char *part)
{
	unsigned count = 0;

	for (; (text = strstr(text, part)); text++)
		count++;
	return count;
}

static bool has_frame(const char *text, unsigned long number, unspool_addr pc)
{
	for (char *rest; (text = strchr(text, '#')); text = rest)
		if (strtoul(text + 1, &rest, 10) == number)
			return strtoul(rest, NULL, 16) == pc;
	return false;
}

/* Frames 1 to @depth are in functions that @pick chooses. Function 0 is innermost. */
static const char *print_deep(unsigned depth, unsigned (*pick)(unsigned frame))
{
	reset();
	t.stack.range.end = TARGET_RAM + TARGET_RAM_SIZE;
	for (unsigned n = 0; n < 150; n++)
		function(n, "");
	for (unsigned frame = 1; frame <= depth; frame++)
		poke(SP + 8 * (frame - 1), IN(pick(frame)));
	poke(SP + 8 * depth, IN(149), IN_ROOT);
	target_start(&t, IN(0), SP, false);
	target_load(&t);
	add_header("datarel sdata4");
	return printed();
}

static unsigned period;

static unsigned in_a_cycle(unsigned frame)
{
	return 1 + (frame - 1) % period;
}

TEST(a_recursion_100000_frames_deep_is_folded_and_shows_how_it_began)
{
	const char *text;

	period = 1;
	text = print_deep(100000, in_a_cycle);
	assert_contains(text, "(x 100000)");
	assert_int_equal(count_of(text, "#"), 4);
	assert_true(has_frame(text, 0, IN(0)) && has_frame(text, 1, IN(1)));
	assert_true(has_frame(text, 100001, IN(149)) && has_frame(text, 100002, IN_ROOT));
	assert_contains(text, "end: complete");
}

TEST(cycles_of_up_to_8_functions_are_folded_wherever_they_break_off)
{
	for (period = 2; period <= 8; period++) {
		for (unsigned depth = 50 * period; depth < 51 * period; depth++) {
			const char *text = print_deep(depth, in_a_cycle);

			assert_contains(text, "repeat");
			assert_in_range(count_of(text, "#"), 3 + period, 3 + 3 * period);
			for (unsigned frame = 1; frame <= period; frame++)
				assert_true(has_frame(text, frame, IN(frame)));
			assert_true(has_frame(text, depth + 1, IN(149)));
		}
	}
}

TEST(a_long_trace_keeps_its_innermost_and_outermost_frames)
{
	const char *text;

	period = 97;
	text = print_deep(5000, in_a_cycle);
	assert_in_range(count_of(text, "#"), 120, 128);
	for (unsigned frame = 1; frame < 16; frame++) {
		assert_true(has_frame(text, frame, IN(in_a_cycle(frame))));
		assert_true(has_frame(text, 5001 - frame, IN(in_a_cycle(5001 - frame))));
	}
	assert_true(has_frame(text, 5002, IN_ROOT));
	assert_contains(text, "end: complete");
}

TEST(the_line_limit_is_exact_and_says_how_many_frames_it_hid)
{
	char hidden[16];

	period = 97;
	print_deep(37, in_a_cycle);
	for (unsigned limit = 1; limit <= 41; limit++) {
		const char *text;

		t.options.max_lines = limit;
		text = printed();
		assert_int_equal(count_of(text, "#"), limit < 40 ? limit : 40);
		assert_true(has_frame(text, 0, IN(0)));
		assert_true(limit == 1 || has_frame(text, 39, IN_ROOT));
		snprintf(hidden, sizeof(hidden), " %u ", 40 - limit);
		if (limit < 40)
			assert_contains(text, hidden);
	}
}

static unsigned letters[400];

static unsigned at_random(unsigned frame)
{
	return letters[frame];
}

TEST(folding_never_puts_a_function_at_the_wrong_number)
{
	uint64_t seed = 1;

	for (unsigned round = 0; round < 60; round++) {
		const char *text;
		char *rest;

		period = 1 + round % 9;
		for (unsigned i = 0; i < ARRAY_SIZE(letters); i++)
			letters[i] = i >= period && random_below(&seed, 20)
					     ? letters[i - period]
					     : 1 + random_below(&seed, 3);
		text = print_deep(ARRAY_SIZE(letters) - 1, at_random);
		assert_true(has_frame(text, ARRAY_SIZE(letters) + 1, IN_ROOT));
		for (; (text = strchr(text, '#')); text = rest) {
			unsigned long number = strtoul(text + 1, &rest, 10);

			if (number && number < ARRAY_SIZE(letters))
				assert_int_equal(strtoul(rest, NULL, 16), IN(letters[number]));
		}
	}
}

TEST(an_interrupt_is_shown_with_the_name_of_its_stack_and_is_not_folded_away)
{
	const struct unspool_stack stacks[] = {
		t.stack, { { OTHER_STACK, OTHER_STACK + 0x100 }, "worker" }
	};

	t.space.stacks = stacks;
	t.space.stack_count = ARRAY_SIZE(stacks);
	trap_function(1);
	poke(SP, IN(1), KERNEL_CS, 0, OTHER_STACK);
	poke(OTHER_STACK, IN_ROOT, KERNEL_CS, 0, OTHER_STACK + 0x80);
	walk_from_call(IN(1));
	assert_contains(printed(), "-- interrupted, on stack worker --");
	assert_int_equal(count_of(printed(), "#"), 3);
}

TEST(one_frame_is_printed_alone_as_it_is_in_a_trace_and_marked_if_unsure)
{
	char line[200];

	chain(2);
	target_walk(&t);
	unspool_print_frame(&writer, &t.frames[1], NULL);
	snprintf(line, sizeof(line), "%s", written());
	assert_true(has_frame(line, 1, IN(1)));
	assert_int_equal(count_of(line, "\n"), 1);
	assert_lacks(line, "?");
	assert_contains(printed(), line);

	t.frames[1].sure = false;
	unspool_print_frame(&writer, &t.frames[1], NULL);
	assert_contains(written(), "?");
}

TEST(a_relocated_frame_is_printed_with_its_address_in_the_file)
{
	t.module.bias = TARGET_CODE - 0xabc0000;
	chain(2);
	target_load(&t);
	assert_contains(printed(), "abc0180");
}

TEST(the_last_line_gives_the_reason_its_address_and_what_to_change)
{
	const char *text;

	unspool_print_end(&writer, (struct unspool_end){ 0xabcdef, UNSPOOL_STOP_NO_TABLES });
	text = written();
	assert_contains(text, unspool_stop_name(UNSPOOL_STOP_NO_TABLES));
	assert_contains(text, "abcdef");
	assert_contains(text, unspool_stop_advice(UNSPOOL_STOP_NO_TABLES));
}

TEST(only_the_registers_that_are_set_are_printed)
{
	const char *text;

	target_start(&t, 0xffffffff80104a12, 0x10, true);
	unspool_print_regs(&writer, &t.regs);
	text = written();
	assert_contains(text, "rip ffffffff80104a12");
	assert_contains(text, "rsp 0000000000000010");
	assert_lacks(text, "rax");
}

TEST(a_module_is_printed_with_its_build_id_and_address)
{
	const char *text;

	t.module.build_id = target_bytes("\x3f\x09\x1c", 3, 0);
	unspool_print_module(&writer, &t.module);
	text = written();
	assert_contains(text, "kernel build-id 3f091c");
	assert_contains(text, "10000000");
}

TEST(numbers_are_printed_whole_at_their_extremes)
{
	unspool_put_decimal(&writer, 0);
	unspool_put(&writer, " ");
	unspool_put_decimal(&writer, -1UL);
	unspool_put(&writer, " ");
	unspool_put_hex(&writer, -1UL, 1);
	unspool_put(&writer, " ");
	unspool_put_hex(&writer, 0xa, 4);
	assert_string_equal(written(), "0 18446744073709551615 ffffffffffffffff 000a");
}

TEST(damaged_text_is_cut_short_and_sends_no_control_codes)
{
	unspool_put_untrusted(&writer, "a\033[2Jb\r\n\x7f");
	assert_string_equal(written(), "a?[2Jb  ?");
	unspool_put_untrusted(&writer, memset(guarded_alloc(200), 'x', 200));
	assert_int_equal(count_of(written(), "x"), 200);

	t.module.name = t.stack.name = "\033[2J";
	t.module.bias = 0x1000;
	chain(1);
	target_load(&t);
	assert_lacks(printed(), "\033");
}
