// SPDX-License-Identifier: MIT
/* CIEs, FDEs and pointer encodings, in both sections. */
#include "fixture.h"

#define PROGRAM "def_cfa_offset 24; advance_loc 16; def_cfa_offset 40"

/* Function 1 has PROGRAM, from its first byte to its last and nowhere else. */
static bool function_is_found(void)
{
	return frame_size_at(FN(1) - 1) == NO_FRAME && frame_size_at(FN(2)) == NO_FRAME &&
	       frame_size_at(FN(1)) == 24 && frame_size_at(FN(1) + 15) == 24 &&
	       frame_size_at(FN(1) + 16) == 40 && frame_size_at(FN(2) - 1) == 40;
}

static void add_function(struct cfi *table, unspool_addr start)
{
	cfi_fde(table, start, FN_SIZE);
	cfi_emit(table, PROGRAM);
}

TEST(cie_versions_1_3_and_4_are_read_in_both_sections_and_both_lengths)
{
	static const unsigned versions[] = { 1, 3, 4 };

	for (unsigned i = 0; i < 4 * ARRAY_SIZE(versions); i++) {
		struct cfi *table = i & 1 ? &t.debug_frame : &t.eh_frame;

		reset();
		cie(table, .version = versions[i / 4], .wide = i & 2);
		add_function(table, FN(1));
		if (!function_is_found())
			fail_msg("version %u, wide %u, .debug_frame %u", versions[i / 4], i & 2,
				 i & 1);
		assert_int_equal(t.frames[1].source,
				 i & 1 ? UNSPOOL_SOURCE_DEBUG_FRAME : UNSPOOL_SOURCE_EH_FRAME);
	}
}

TEST(every_known_augmentation_is_accepted_in_any_order)
{
	static const char *const augmentations[] = {
		"",	"z",   "zR",  "zP",  "zL",  "zPLR", "zRPL",
		"zLRP", "zRS", "zSR", "zRB", "zBR", "zGR",  "zPLRSBG",
	};

	for (size_t i = 0; i < ARRAY_SIZE(augmentations); i++) {
		reset();
		cie(&t.eh_frame, .augmentation = augmentations[i]);
		add_function(&t.eh_frame, FN(1));
		if (!function_is_found())
			fail_msg("\"%s\"", augmentations[i]);
		assert_int_equal(t.frames[1].interrupted, strchr(augmentations[i], 'S') != NULL);
	}
}

TEST(personality_and_lsda_are_skipped_in_any_encoding_and_never_followed)
{
	static const char *const encodings[] = {
		"absptr",
		"uleb128",
		"udata2",
		"sdata8",
		"indirect pcrel sdata4",
		"indirect udata8",
		"funcrel udata4",
		"datarel sdata4",
		"aligned",
		"omit",
	};

	for (size_t i = 0; i < ARRAY_SIZE(encodings); i++) {
		reset();
		cie(&t.eh_frame, .augmentation = "zPLR", .personality = encodings[i],
		    .lsda = encodings[i]);
		add_function(&t.eh_frame, FN(1));
		if (!function_is_found())
			fail_msg("%s", encodings[i]);
	}
}

TEST(an_unknown_cie_costs_only_its_own_functions)
{
	static const struct cfi_cie unknown[] = {
		{ .version = 2 + 4 },
		{ .augmentation = "zQR" },
		{ .augmentation = "armcc" },
	};

	for (size_t i = 0; i < 2 * ARRAY_SIZE(unknown); i++) {
		reset();
		cfi_begin_cie(&t.eh_frame, unknown[i / 2]);
		emit(AT_ENTRY);
		add_function(&t.eh_frame, FN(5));
		cie(&t.eh_frame);
		add_function(&t.eh_frame, FN(1));
		if (i & 1)
			add_header("datarel sdata4");
		assert_true(function_is_found());
		walk_from_call(IN(5));
		assert_trace(&t, UNSPOOL_STOP_UNKNOWN_CIE, IN(5));
	}
}

static void check_encoding(const char *encoding)
{
	reset();
	t.module.data_base = t.eh_frame.data_base = TARGET_CODE - 0x200;
	cie(&t.eh_frame, .encoding = encoding);
	cfi_fde(&t.eh_frame, FN(1), FN_SIZE);
	emit("def_cfa_offset 24; set_loc %lu; def_cfa_offset 40", FN(1) + 16);
	if (!function_is_found())
		fail_msg("%s", encoding);
}

TEST(addresses_are_read_in_every_format_and_from_every_base)
{
	static const char *const encodings[] = {
		"absptr",	   "signed",	     "uleb128",	       "udata4",
		"udata8",	   "sleb128",	     "sdata4",	       "sdata8",
		"pcrel",	   "pcrel signed",   "pcrel sleb128",  "pcrel sdata4",
		"pcrel sdata8",	   "pcrel udata8",   "textrel udata2", "textrel sdata2",
		"textrel uleb128", "textrel udata4", "datarel udata2", "datarel sdata4",
		"datarel sleb128", "aligned",
	};

	for (size_t i = 0; i < ARRAY_SIZE(encodings); i++)
		check_encoding(encodings[i]);
}

TEST(a_negative_two_byte_offset_is_sign_extended)
{
	t.module.data_base = t.eh_frame.data_base = FN(9);
	cie(&t.eh_frame, .encoding = "datarel sdata2");
	add_function(&t.eh_frame, FN(1));
	assert_true(function_is_found());
}

TEST(a_function_relative_location_counts_from_the_start_of_the_fde)
{
	cie(&t.eh_frame, .encoding = "funcrel udata4");
	cfi_fde(&t.eh_frame, FN(1), FN_SIZE);
	emit("def_cfa_offset 24; set_loc 16; def_cfa_offset 40");
	assert_true(function_is_found());
}

TEST(an_indirect_address_is_refused)
{
	poke(OTHER_STACK, FN(1));
	cie(&t.eh_frame, .encoding = "indirect pcrel sdata4");
	add_function(&t.eh_frame, OTHER_STACK);
	assert_int_equal(frame_size_at(FN(1)), NO_FRAME);
	assert_int_equal(t.end.why, UNSPOOL_STOP_BAD_TABLE);
}

TEST(the_factors_come_from_each_cie)
{
	cfi_cie(&t.eh_frame, .code_factor = 4, .data_factor = -2);
	emit("def_cfa rsp 8; offset rip 4; offset rbx 8");
	function(1, "def_cfa_offset_sf -12; advance_loc 4; def_cfa_sf rsp -20");
	cfi_cie(&t.eh_frame, .code_factor = 200, .data_factor = 8);
	emit("def_cfa rsp 8; offset_extended_sf rip -1");
	function(3, "advance_loc1 1; def_cfa_offset_sf 7");

	assert_true(function_is_found());
	assert_int_equal(saved_at(1, RBX), SP + 24);
	assert_int_equal(frame_size_at(FN(3) + 199), 8);
	assert_int_equal(frame_size_at(FN(3) + 200), 56);
}

TEST(the_return_column_comes_from_the_cie)
{
	cfi_cie(&t.eh_frame, .version = 3, .return_register = RAX + 2);
	emit("def_cfa rsp 16; offset rcx 2");
	function(1, "");
	poke(SP, IN_ROOT, IN(9));
	walk_from_call(IN(1));
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(1), IN_ROOT);
}

TEST(a_return_column_that_is_no_register_and_has_no_rule_ends_the_walk)
{
	static const unsigned columns[] = { 17, 18, 64, 255, 256 + RIP, 0x10000 + RIP };

	for (size_t i = 0; i < ARRAY_SIZE(columns); i++) {
		reset();
		cfi_cie(&t.eh_frame, .version = 3, .return_register = columns[i]);
		function(1, "def_cfa rsp 8; offset rbx 1");
		if (frame_size_at(IN(1)) != NO_FRAME || t.end.why == UNSPOOL_STOP_COMPLETE)
			fail_msg("column %u", columns[i]);
	}
}

TEST(debug_frame_takes_cie_pointers_as_offsets_or_as_addresses)
{
	for (unsigned i = 0; i < 4; i++) {
		reset();
		t.debug_frame.cie_addresses = i & 1;
		cfi_cie(&t.debug_frame);
		cfi_emit(&t.debug_frame, "def_cfa rsp 800; undefined rip");
		cie(&t.debug_frame, .wide = i & 2);
		add_function(&t.debug_frame, FN(1));
		assert_true(function_is_found());
	}
}

TEST(debug_frame_holds_link_time_addresses)
{
	for (unsigned addresses = 0; addresses < 2; addresses++) {
		reset();
		t.module.bias = 0x4000000;
		t.debug_frame.cie_addresses = addresses;
		t.debug_frame.address -= t.module.bias;
		cie(&t.debug_frame);
		cfi_fde(&t.debug_frame, FN(1) - t.module.bias, FN_SIZE);
		cfi_emit(&t.debug_frame, "def_cfa_offset 24; set_loc %lu; def_cfa_offset 40",
			 FN(1) + 16 - t.module.bias);
		t.debug_frame.address += t.module.bias;
		assert_true(function_is_found());
	}
}

TEST(one_walk_uses_both_sections_of_a_module)
{
	function(1, "");
	cie(&t.debug_frame);
	cfi_fde(&t.debug_frame, FN(2), FN_SIZE);
	function(3, "");
	poke(SP, IN(2), IN(3), IN_ROOT);
	for (unsigned search = 0; search < 3; search++) {
		if (search == 1)
			add_index();
		if (search == 2)
			add_header("datarel sdata4");
		walk_from_call(IN(1));
		assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(1), IN(2), IN(3), IN_ROOT);
		assert_int_equal(t.frames[0].source, UNSPOOL_SOURCE_START);
		assert_int_equal(t.frames[1].source, UNSPOOL_SOURCE_EH_FRAME);
		assert_int_equal(t.frames[2].source, UNSPOOL_SOURCE_DEBUG_FRAME);
		assert_int_equal(t.frames[3].source, UNSPOOL_SOURCE_EH_FRAME);
	}
}

TEST(tables_may_lie_at_any_alignment)
{
	for (unsigned spare = 0; spare < 8; spare++) {
		reset();
		add_function(&t.eh_frame, FN(1));
		for (unsigned i = 0; i < spare; i++)
			emit("nop");
		add_header("datarel sdata4");
		assert_true(function_is_found());
	}
}

TEST(a_table_cut_at_any_byte_gives_no_false_frame)
{
	size_t whole;

	cie(&t.eh_frame, .augmentation = "zPLR", .version = 4);
	function(1, "def_cfa_expression { breg7 24 }; offset rbx 2");
	whole = t.eh_frame.size;
	add_header("datarel sdata4");
	for (size_t size = 1; size < 2 * whole; size++) {
		if (size == whole)
			t.module.eh_frame_hdr = (struct unspool_bytes){ 0 };
		t.module.eh_frame = target_bytes(t.eh_frame.bytes, size % whole, TARGET_TABLES);
		assert_int_equal(frame_size_at(IN(1)), NO_FRAME);
		assert_false(t.end.why == UNSPOOL_STOP_COMPLETE && t.frames[t.count - 1].sure);
	}
	target_load(&t);
	assert_int_equal(frame_size_at(IN(1)), 24);
}

TEST(verifying_a_module_finds_wrong_bounds_damaged_records_and_an_unsorted_header)
{
	uint8_t *entries, first[8];

	function(1, "");
	add_header("datarel sdata4");
	target_load(&t);
	assert_int_equal(unspool_verify(&t.space, &t.module).why, UNSPOOL_STOP_COMPLETE);

	entries = (uint8_t *)t.module.eh_frame_hdr.start + 12;
	memcpy(first, entries, 8);
	memcpy(entries, entries + 8, 8);
	memcpy(entries + 8, first, 8);
	assert_int_equal(unspool_verify(&t.space, &t.module).why, UNSPOOL_STOP_NO_RULE);

	t.module.eh_frame_hdr = (struct unspool_bytes){ 0 };
	t.module.eh_frame.end = (const char *)t.module.eh_frame.end - 1;
	assert_int_equal(unspool_verify(&t.space, &t.module).why, UNSPOOL_STOP_BAD_TABLE);

	target_load(&t);
	t.module.eh_frame.start = (const char *)t.module.eh_frame.start + 4;
	assert_int_equal(unspool_verify(&t.space, &t.module).why, UNSPOOL_STOP_BAD_TABLE);
}

TEST(a_cie_pointer_that_leads_to_no_cie_is_a_bad_table)
{
	static const uint32_t distances[] = { 4, 1, 21, 0x7fffffff, 0xfffffff0 };

	for (size_t i = 0; i < ARRAY_SIZE(distances); i++) {
		reset();
		function(1, "");
		add_header("datarel sdata4");
		memcpy(t.eh_frame.bytes + t.eh_frame.record + 4, &distances[i], 4);
		walk_from_call(IN(1));
		assert_trace(&t, UNSPOOL_STOP_BAD_TABLE, IN(1));
	}
}
