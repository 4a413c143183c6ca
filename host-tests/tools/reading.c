// SPDX-License-Identifier: MIT
/* The library's side: names, attaching, and tables that must not be used. */
#define UNSPOOL_FOREIGN
#include "../../arch/x86_64/core.c"

#include "fixture.h"
#include "support/guard.h"

#define IMAGE OUT "named.elf"
#define TABLE OUT "named.table"

static struct unspool_module module_with(const uint8_t *table, size_t size)
{
	return (struct unspool_module){ .packed = { table, table + size, 0 } };
}

static struct unspool_module pack(const char *flags, const char *path)
{
	const uint8_t *table;
	size_t size;

	command_output(TOOL " pack %s %s -o " TABLE, flags, path);
	table = contents_of(TABLE, &size);
	return module_with(table, size);
}

static void assert_name(const struct unspool_module *module, unspool_addr address,
			const char *wanted)
{
	char name[UNSPOOL_NAME_SIZE];

	assert_int_equal(unspool_symbol(module, address, name, sizeof(name), NULL), *wanted != 0);
	assert_string_equal(name, wanted);
}

static void add_to_line(void *string, const char *text, size_t size)
{
	g_string_append_len(string, text, (gssize)size);
}

/* Why a walk from the first instruction of leaf() ends. Its stack holds no return address. */
static unsigned walk_ends(const struct unspool_module *module)
{
	const struct unspool_space space = { .modules = module, .module_count = 1 };
	struct unspool_regs regs = { 0 };
	struct unspool_cursor cursor;
	struct unspool_frame frame;

	unspool_regs_set_pc(&regs, address_of(KERNEL, "leaf"), true);
	unspool_regs_set(&regs, UNSPOOL_REG_SP, 0x1000);
	unspool_start(&cursor, &space, &regs, NULL);
	while (unspool_next(&cursor, &frame))
		;
	return unspool_why(&cursor).why;
}

TEST(gaps_have_no_name_and_global_labels_do)
{
	struct unspool_module module = pack("", KERNEL);
	unspool_addr trap = address_of(KERNEL, "trap_entry"),
		     label = address_of(KERNEL, "bare_label");

	assert_name(&module, trap + size_of(KERNEL, "trap_entry") - 1, "trap_entry");
	assert_name(&module, trap + size_of(KERNEL, "trap_entry"), "");
	assert_name(&module, label - 1, "");
	assert_name(&module, label, "bare_label");
	assert_name(&module, address_of(KERNEL, "local_label"), "bare_label");
	assert_name(&module, address_of(KERNEL, "sink"), "");

	module = pack("--no-names", KERNEL);
	assert_name(&module, label, "");
}

TEST(cxx_and_rust_names_are_demangled)
{
	struct unspool_module module = pack("", KERNEL);
	unspool_addr first = address_of(KERNEL, "_ZN6kernel5Timer4tickEi");

	assert_name(&module, first, "kernel::Timer::tick");
	assert_name(&module, first + 1, "kernel::Timer::tick.cold");
	assert_name(&module, first + 2, "core::panicking::panic_fmt");
}

TEST(a_return_address_at_the_end_is_named_by_its_call_site)
{
	struct unspool_module module = pack("", KERNEL);
	unspool_addr size = size_of(KERNEL, "leaf"), end = address_of(KERNEL, "leaf") + size;
	g_autofree char *wanted = g_strdup_printf("leaf+0x%lx/0x%lx", size, size);
	g_autoptr(GString) line = g_string_new(NULL);

	module.bias = 0x7000000000;
	end += module.bias;
	assert_true(unspool_print_symbol(&(struct unspool_writer){ add_to_line, line }, &module,
					 end, end - 1));
	assert_string_equal(line->str, wanted);
}

TEST(names_can_be_switched_off)
{
	struct unspool_module module = pack("", KERNEL);
	unspool_addr leaf = address_of(KERNEL, "leaf");
	struct unspool_frame frame = { .pc = leaf, .call_site = leaf, .module = &module };

	for (int off = 0; off < 2; off++) {
		g_autoptr(GString) line = g_string_new(NULL);

		unspool_print_frame(&(struct unspool_writer){ add_to_line, line }, &frame,
				    &(struct unspool_options){ .no_names = off });
		assert_int_equal(!strstr(line->str, "leaf+0x0"), off);
	}
}

TEST(a_long_name_is_cut_to_fit_and_a_control_code_is_replaced)
{
	g_autofree char *letters = g_strnfill(300, 'n');
	g_autoptr(GString) line = g_string_new(NULL);
	unspool_addr leaf = address_of(KERNEL, "leaf");
	struct unspool_symbol_info info = { 0 };
	struct unspool_module module;
	char *small = guarded_alloc(4);

	command_output("objcopy --redefine-sym 'leaf=a\033%s' " KERNEL " " IMAGE, letters);
	module = pack("", IMAGE);
	assert_true(unspool_symbol(&module, leaf + 1, small, 4, &info));
	assert_string_equal(small, "a?n");
	assert_int_equal(info.name_length, UNSPOOL_NAME_SIZE - 1);
	assert_int_equal(info.start, leaf);
	assert_true(unspool_symbol(&module, leaf, NULL, 0, NULL));

	unspool_print_symbol(&(struct unspool_writer){ add_to_line, line }, &module, leaf, leaf);
	assert_string_equal(strtok(line->str + info.name_length - 4, "/"), "n...+0x0");
}

TEST(every_function_of_a_c_library_has_a_name_that_nm_gives_it)
{
	g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_auto(GStrv) lines = NULL;
	struct unspool_module module;

	command_output("echo 'int main(void) { return 0; }' | gcc -static -x c - -o " IMAGE);
	module = pack("--as-is", IMAGE);
	lines = g_strsplit(command_output("nm -S " IMAGE " | awk 'NF == 4 && $3 ~ /^[TtWi]$/ "
					  "{ print $1, $2, $4 }'"),
			   "\n", 0);
	for (char **line = lines; **line; line++)
		g_hash_table_add(known, g_strdup(*line));
	assert_true(g_hash_table_size(known) > 500);

	for (char **line = lines; **line; line++) {
		char name[UNSPOOL_NAME_SIZE], *rest;
		unspool_addr start = strtoull(*line, &rest, 16), size = strtoull(rest, NULL, 16);
		struct unspool_symbol_info info = { 0 };
		g_autofree char *found = NULL;

		assert_true(unspool_symbol(&module, start + size - 1, name, sizeof(name), &info));
		found = g_strdup_printf("%016lx %016x %s", info.start, info.size, name);
		assert_int_equal(info.start, start);
		assert_true(g_hash_table_contains(known, found));
	}
}

TEST(an_embedded_table_gives_its_module_a_bias_and_an_id)
{
	const unspool_addr bias = 0x12340000;
	struct unspool_module module;
	const uint8_t *table;
	size_t size;

	link_kernel(IMAGE, "-Wl,--build-id=0x01020304" RESERVE("2048"));
	command_output(TOOL " pack --embed " IMAGE " && objcopy -O binary -j .rodata " IMAGE
			    " " TABLE);
	table = contents_of(TABLE, &size);
	module = module_with(table, size);
	module.packed.shift = address_of(IMAGE, "unspool_table") + bias - (uintptr_t)table;
	unspool_packed_attach(&module);

	assert_int_equal(module.bias, bias);
	assert_int_equal(bytes_size(&module.build_id), 4);
	assert_memory_equal(module.build_id.start, "\1\2\3\4", 4);
	assert_name(&module, address_of(IMAGE, "leaf") + bias, "leaf");
	assert_true(module_holds(&module, address_of(IMAGE, "leaf") + bias));
	assert_false(module_holds(&module, address_of(IMAGE, "sink") + bias));
}

TEST(a_table_that_cannot_be_used_stops_the_walk_with_the_reason)
{
	struct unspool_module good = pack("", KERNEL), module;
	size_t size = bytes_size(&good.packed);
	uint8_t *copy = guarded_copy(good.packed.start, size), id[20];

	assert_int_equal(walk_ends(&good), UNSPOOL_STOP_BAD_READ);
	module = module_with(guarded_alloc(64), 64);
	unspool_packed_attach(&module);
	assert_int_equal(walk_ends(&module), UNSPOOL_STOP_TABLE_UNPATCHED);
	module = module_with(copy, size - 1);
	assert_int_equal(walk_ends(&module), UNSPOOL_STOP_BAD_TABLE);
	module = module_with(memcpy(guarded_alloc(size + 2), copy, size), size);
	assert_int_equal(walk_ends(&module), UNSPOOL_STOP_TABLE_UNALIGNED);

	module = module_with(copy, size);
	module.build_id = (struct unspool_bytes){ id, id + sizeof(id), 0 };
	for (size_t i = 0; i < sizeof(id); i++) {
		memcpy(id, copy + PACKED_AT_ID, sizeof(id));
		assert_int_equal(packed_check(&module), 0);
		id[i] ^= 1;
		assert_int_equal(packed_check(&module), UNSPOOL_STOP_TABLE_MISMATCH);
	}
	assert_int_equal(walk_ends(&module), UNSPOOL_STOP_TABLE_MISMATCH);
	assert_name(&module, address_of(KERNEL, "leaf"), "");

	copy[2]++;
	assert_int_equal(walk_ends(&module), UNSPOOL_STOP_TABLE_VERSION);
}

TEST(a_damaged_range_opens_no_memory)
{
	struct unspool_module good = pack("", KERNEL);
	size_t size = bytes_size(&good.packed);
	uint8_t *copy = guarded_copy(good.packed.start, size), *record = copy + PACKED_AT_RANGES;
	struct unspool_module module = module_with(copy, size);

	assert_true(packed_holds(&module, packed_range_start(record)));
	for (unsigned bit = 0; bit < 8 * RANGE_AT_POSITION; bit++) {
		record[bit / 8] ^= 1 << bit % 8;
		assert_false(packed_holds(&module, packed_range_start(record)));
		record[bit / 8] ^= 1 << bit % 8;
	}
}
