// SPDX-License-Identifier: MIT
/* Finding the FDE: by .eh_frame_hdr, by an index and by a scan. */
#include "fixture.h"
#include "support/random.h"

#define FUNCTIONS 64

static long size_of(unsigned n)
{
	return n % 3 == 2 ? NO_FRAME : 16 + 8 * (long)n;
}

/* In no order, and with every third one missing. */
static void add_functions(struct cfi *table)
{
	for (unsigned i = 0; i < FUNCTIONS; i++) {
		unsigned n = 1 + i * 37 % FUNCTIONS;

		if (i % 10 == 0)
			cie(table);
		if (size_of(n) == NO_FRAME)
			continue;
		cfi_fde(table, FN(n), FN_SIZE);
		cfi_emit(table, "def_cfa_offset %ld", size_of(n));
	}
}

static void check_functions(void)
{
	assert_int_equal(frame_size_at(FN(1) - 1), NO_FRAME);
	assert_int_equal(frame_size_at(FN(ROOT + 1)), NO_FRAME);
	for (unsigned n = 1; n <= FUNCTIONS; n++) {
		assert_int_equal(frame_size_at(FN(n)), size_of(n));
		assert_int_equal(frame_size_at(FN(n + 1) - 1), size_of(n));
	}
}

static uint8_t *header_bytes(void)
{
	return (uint8_t *)t.module.eh_frame_hdr.start;
}

TEST(a_scan_finds_every_function_with_or_without_a_terminator)
{
	add_functions(&t.eh_frame);
	check_functions();
	cfi_fixed(&t.eh_frame, 0, 4);
	target_load(&t);
	check_functions();
}

TEST(a_scan_goes_on_past_terminators_and_padding)
{
	target_init(&t);
	target_fill_with_calls(&t);
	cfi_fixed(&t.eh_frame, 0, 4);
	cie(&t.eh_frame);
	function(ROOT, "undefined rip");
	cfi_fixed(&t.eh_frame, 0, 8);
	add_functions(&t.eh_frame);
	check_functions();
}

TEST(a_section_that_is_only_a_terminator_is_not_damage)
{
	target_init(&t);
	target_fill_with_calls(&t);
	cfi_fixed(&t.eh_frame, 0, 4);
	walk_from_call(IN(1));
	assert_true(t.end.why == UNSPOOL_STOP_NO_RULE || t.end.why == UNSPOOL_STOP_NO_TABLES);
}

TEST(empty_or_reversed_bounds_mean_no_tables)
{
	target_init(&t);
	target_fill_with_calls(&t);
	walk_from_call(IN(1));
	assert_trace(&t, UNSPOOL_STOP_NO_TABLES, IN(1));
	t.module.eh_frame = (struct unspool_bytes){ (char *)NOWHERE + 8, (void *)NOWHERE, 0 };
	walk_from_call(IN(1));
	assert_trace(&t, UNSPOOL_STOP_NO_TABLES, IN(1));
}

TEST(bounds_that_miss_the_first_cie_give_no_false_frame)
{
	function(1, "def_cfa_offset 16");
	for (size_t lost = 1; lost < 20; lost++) {
		t.module.eh_frame = target_bytes(t.eh_frame.bytes + lost, t.eh_frame.size - lost,
						 TARGET_TABLES + lost);
		assert_int_equal(frame_size_at(IN(1)), NO_FRAME);
	}
}

TEST(a_header_finds_every_function_in_any_encoding)
{
	static const char *const encodings[] = {
		"datarel sdata4", "datarel sdata8", "udata4",	       "udata8",
		"absptr",	  "pcrel sdata4",   "datarel sleb128", "omit",
	};

	add_functions(&t.eh_frame);
	for (size_t i = 0; i < ARRAY_SIZE(encodings); i++) {
		add_header(encodings[i]);
		check_functions();
	}
}

TEST(a_miss_in_a_valid_header_needs_no_scan)
{
	function(1, "");
	add_header("datarel sdata4");
	function(2, "");
	assert_int_equal(frame_size_at(IN(1)), 8);
	assert_int_equal(frame_size_at(IN(2)), NO_FRAME);
}

TEST(a_header_that_is_cut_short_or_from_the_future_gives_way_to_a_scan)
{
	struct unspool_bytes whole;

	add_functions(&t.eh_frame);
	add_header("datarel sdata4");
	whole = t.module.eh_frame_hdr;
	for (size_t size = 0; size < 40; size++) {
		t.module.eh_frame_hdr =
			target_bytes(whole.start, size, (uintptr_t)whole.start + whole.shift);
		assert_int_equal(frame_size_at(IN(FUNCTIONS)), size_of(FUNCTIONS));
	}
	t.module.eh_frame_hdr = whole;
	memset(header_bytes() + 12, 0, 64);
	header_bytes()[0] = 2;
	check_functions();
}

TEST(a_header_whose_count_is_zero_or_huge_gives_way_to_a_scan)
{
	static const uint32_t counts[] = { 0, 0x20000001, 0xffffffff };

	add_functions(&t.eh_frame);
	add_header("datarel sdata4");
	for (size_t i = 0; i < ARRAY_SIZE(counts); i++) {
		memcpy(header_bytes() + 8, &counts[i], 4);
		check_functions();
	}
}

TEST(an_unsorted_header_never_gives_the_rule_of_another_function)
{
	uint64_t seed = 1;

	add_functions(&t.eh_frame);
	add_header("datarel sdata4");
	for (unsigned round = 0; round < 20; round++) {
		uint8_t *words = header_bytes() + 12;

		memmove(words + 4 * random_below(&seed, 2 * t.eh_frame.fde_count),
			words + 4 * random_below(&seed, 2 * t.eh_frame.fde_count), 4);
		for (unsigned n = 1; n <= FUNCTIONS; n++)
			assert_true(frame_size_at(IN(n)) == size_of(n) || t.count == 1 ||
				    !t.frames[1].sure);
	}
}

TEST(an_empty_fde_does_not_hide_the_function_at_its_address)
{
	for (unsigned i = 0; i < 6; i++) {
		reset();
		if (i & 1)
			cfi_fde(&t.eh_frame, FN(1), 0);
		function(1, "def_cfa_offset 24");
		if (!(i & 1))
			cfi_fde(&t.eh_frame, FN(1), 0);
		if (i / 2 == 1)
			add_index();
		if (i / 2 == 2)
			add_header("datarel sdata4");
		if (frame_size_at(IN(1)) != 24)
			fail_msg("search %u, with the empty one %s", i / 2,
				 i & 1 ? "first" : "last");
	}
}

TEST(an_index_finds_every_function_in_either_section)
{
	for (unsigned i = 0; i < 2; i++) {
		reset();
		add_functions(i ? &t.debug_frame : &t.eh_frame);
		add_index();
		check_functions();
	}
}

TEST(an_index_is_searched_in_place_of_a_scan)
{
	function(1, "");
	add_index();
	function(2, "");
	target_load(&t);
	assert_int_equal(frame_size_at(IN(1)), 8);
	assert_int_equal(frame_size_at(IN(2)), NO_FRAME);
}

TEST(too_little_storage_leaves_the_module_without_an_index)
{
	size_t words;

	add_functions(&t.eh_frame);
	target_load(&t);
	words = unspool_index(&t.module, NULL, 0);
	assert_in_range(words, t.eh_frame.fde_count, 5 * t.eh_frame.fde_count / 2 + 4);
	assert_int_equal(unspool_index(&t.module, guarded_alloc(4 * (words - 1)), words - 1),
			 words);
	assert_null(t.module.index.start);
	check_functions();
}

/* The image was linked at address 0, where the linker also leaves what it discarded. */
static void add_dead_functions(bool live_at_zero)
{
	t.module.bias = TARGET_CODE;
	cie(&t.debug_frame);
	cfi_fde(&t.debug_frame, 0, 3 * FN_SIZE);
	cfi_emit(&t.debug_frame, "def_cfa_offset 800");
	cfi_fde(&t.debug_frame, FN_SIZE, FN_SIZE);
	cfi_emit(&t.debug_frame, "def_cfa_offset 24");
	if (live_at_zero) {
		cfi_fde(&t.debug_frame, 0, FN_SIZE);
		cfi_emit(&t.debug_frame, "def_cfa_offset 32");
	}
}

TEST(a_function_discarded_to_address_minus_one_covers_nothing_in_a_relocated_image)
{
	t.module.bias = TARGET_CODE;
	cie(&t.debug_frame);
	cfi_fde(&t.debug_frame, -1, 3 * FN_SIZE);
	cfi_emit(&t.debug_frame, "def_cfa_offset 800");
	cfi_fde(&t.debug_frame, FN_SIZE, FN_SIZE);
	assert_int_equal(frame_size_at(IN(1)), 8);
	assert_int_equal(frame_size_at(IN(2)), NO_FRAME);
}

TEST(a_discarded_function_does_not_cover_live_code)
{
	add_dead_functions(false);
	for (unsigned indexed = 0; indexed < 2; indexed++) {
		assert_int_equal(frame_size_at(IN(1)), 24);
		assert_int_equal(frame_size_at(IN(2)), NO_FRAME);
		add_index();
	}
}

TEST(real_code_at_address_zero_is_found_and_never_given_a_dead_rule)
{
	t.module.bias = TARGET_CODE;
	cie(&t.debug_frame);
	cfi_fde(&t.debug_frame, 0, FN_SIZE);
	cfi_emit(&t.debug_frame, "def_cfa_offset 32");
	frame_size_at(IN(0));
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(0), IN_ROOT);
	assert_int_equal(t.frames[1].sp, SP + 32);

	reset();
	add_dead_functions(true);
	for (unsigned indexed = 0; indexed < 2; indexed++) {
		assert_true(frame_size_at(IN(0)) == 32 || frame_size_at(IN(0)) == NO_FRAME);
		add_index();
	}
}

TEST(code_may_be_further_from_its_tables_than_32_bits_reach)
{
	static const unspool_addr high = 0xffffffff80000000;

	t.module.text.end = high + FN_SIZE;
	t.module.execute_only = true;
	cie(&t.eh_frame, .encoding = "pcrel sdata8");
	cfi_fde(&t.eh_frame, high, FN_SIZE);
	emit("def_cfa_offset 24");
	for (unsigned search = 0; search < 3; search++) {
		if (search == 1) {
			static uint32_t storage[16];

			unspool_index(&t.module, storage, ARRAY_SIZE(storage));
		}
		if (search == 2)
			add_header("datarel sdata8");
		assert_int_equal(frame_size_at(high + 8), 24);
		assert_int_equal(frame_size_at(TARGET_CODE + 8), NO_FRAME);
	}
}

TEST(a_cold_part_is_found_by_its_own_address)
{
	function(1, "advance_loc 4; def_cfa_offset 48");
	function(9, "def_cfa_offset 48");
	assert_int_equal(frame_size_at(FN(1)), 8);
	assert_int_equal(frame_size_at(FN(9)), 48);
}
