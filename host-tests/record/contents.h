/* SPDX-License-Identifier: MIT */
/* What a record holds, and what it leaves out. */

#define OTHER_STACK(n) (TARGET_RAM + 0x10000 * ((n) + 1))
#define OTHER_TOP(n)   (OTHER_STACK(n) + 0x1000)
#define OTHER_TASKS    3

/* How many bytes from @address upwards the record holds. They must be those of the target. */
static size_t bytes_saved(const struct unspool_store *store, unspool_addr address)
{
	struct record_header header;
	struct record_parser parser;
	const struct record_item *item = &parser.item;
	unspool_addr end = address;

	assert_int_equal(store_find(store, &header), RECORD_VALID);
	parse_start(&parser, store->memory, &header);
	while (parse_next(&parser)) {
		size_t size = reader_left(&item->rest);

		if (item->tag != ITEM_MEMORY || end - item->numbers[0] >= size)
			continue;
		assert_memory_equal(item->rest.at, target_memory(&t, item->numbers[0], size), size);
		end = item->numbers[0] + (unspool_addr)size;
	}
	assert_true(parse_succeeded(&parser));
	return end - address;
}

static unspool_addr start_sp(void)
{
	return t.regs.value[UNSPOOL_REG_SP];
}

static bool other_task(const struct unspool_space *space, size_t n, struct unspool_task *task)
{
	static const char *const names[OTHER_TASKS] = { "net", "disk", "idle" };

	(void)space;
	if (n >= OTHER_TASKS)
		return false;
	task->name = names[n];
	build_stack(&task->regs, (unspool_addr)OTHER_TOP(n), 5 + (unsigned)n, scattered);
	return true;
}

static void declare_other_stacks(void)
{
	static const struct unspool_stack_array others = {
		{ { OTHER_STACK(0), OTHER_TOP(0) }, "task" }, 0x10000, OTHER_TASKS
	};

	t.space.stack_arrays = &others;
	t.space.stack_array_count = 1;
}

static void declare_only_ram(void)
{
	static const struct unspool_range ram = { TARGET_RAM, TARGET_RAM + TARGET_RAM_SIZE };

	t.space.stack_count = 0;
	t.space.readable = &ram;
	t.space.readable_count = 1;
}

TEST(sixteen_frames_with_every_register_fit_in_256_bytes)
{
	static const struct unspool_cause bus_fault = { 3, 0x8200, 0xdeadbeef, 0x40000000 };
	struct unspool_store store = ram_store(256);
	const struct record_header *header = store.memory;
	const char *report;

	for (unsigned n = 0; n <= UNSPOOL_REG_PSP; n++)
		if (n != UNSPOOL_REG_SP && n != UNSPOOL_REG_PC)
			unspool_regs_set(&t.regs, n, 0xf0000000 + XPSR_THUMB + n);
	crash.cause = &bus_fault;
	store.no_stack_bytes = true;
	report = saved_and_printed(&store);
	print_message("%u bytes\n", header->body + header->size);

	assert_contains(live_trace(&t.regs),
			"  #15   1000ff04  [kernel+0x1000ff04]\n  end: complete");
	assert_contains(report, live_trace(&t.regs));
	unspool_print_regs(&writer, &t.regs);
	assert_contains(report, take_text());
	assert_contains(report, "deadbeef");
	assert_contains(report, "kernel build-id 61207477656e74792d62797465206275696c6400 at 1000");
}

TEST(stack_bytes_can_be_switched_off)
{
	struct unspool_store store = ram_store(1024);

	declare_other_stacks();
	crash.task = other_task;
	unspool_record_save(&store, &crash);
	assert_non_null(memmem(store.memory, store.size, "\xe7\xc2\x5e", 3));

	unspool_record_clear(&store);
	store.no_stack_bytes = true;
	assert_contains(saved_and_printed(&store), "TASK: idle");
	assert_null(memmem(store.memory, store.size, "\xe7\xc2\x5e", 3));
}

TEST(only_declared_memory_is_saved)
{
	struct unspool_store store = ram_store(8192);

	memset(t.ram + (TARGET_STACK_TOP - TARGET_RAM), 'S', 0x20000);
	unspool_regs_set(&t.regs, UNSPOOL_REG_PSP, OTHER_STACK(0));
	remove_tables();
	unspool_record_save(&store, &crash);
	assert_int_equal(bytes_saved(&store, start_sp()), TARGET_STACK_TOP - start_sp());
	assert_null(memmem(store.memory, store.size, "SSSS", 4));
}

TEST(stack_fills_the_store_from_sp_upwards)
{
	struct unspool_store store = ram_store(512);

	build_stack(&t.regs, TARGET_STACK_TOP, 400, scattered);
	remove_tables();
	assert_contains(saved_and_printed(&store), "end: no tables");
	assert_in_range(bytes_saved(&store, start_sp()), 360, 512);
	assert_int_equal(bytes_saved(&store, start_sp() - 4), 0);
}

TEST(ram_above_a_whole_trace_is_left_out)
{
	struct unspool_store store = ram_store(8192);

	declare_only_ram();
	unspool_record_save(&store, &crash);
	assert_in_range(bytes_saved(&store, start_sp()), 15 * FRAME_SIZE, 16 * FRAME_SIZE);
}

TEST(other_tasks_get_their_frames_and_a_share_of_the_bytes)
{
	struct unspool_store store = ram_store(1536);
	const char *report;

	build_stack(&t.regs, TARGET_STACK_TOP, 500, scattered);
	declare_other_stacks();
	crash.task = other_task;
	report = saved_and_printed(&store);
	for (unsigned n = 0; n < OTHER_TASKS; n++) {
		struct unspool_task task = { 0 };

		other_task(NULL, n, &task);
		g_string_printf(text, "TASK: %s\n", task.name);
		assert_contains(report, live_trace(&task.regs));
		assert_int_equal(bytes_saved(&store, task.regs.value[UNSPOOL_REG_SP]),
				 (4 + n) * FRAME_SIZE); /* up to the outermost frame */
	}
	assert_in_range(bytes_saved(&store, start_sp()), store.size / 3, store.size);
}

TEST(with_no_tables_a_handler_saves_the_process_stack_too)
{
	struct unspool_store store = ram_store(1024);

	declare_only_ram();
	remove_tables();
	unspool_regs_set(&t.regs, UNSPOOL_REG_PSP, OTHER_STACK(1) + 0x80);
	/* In undivided RAM, only what looks like a return address is kept. */
	for (unspool_addr at = 0; at < 512; at += 4) {
		target_poke(&t, start_sp() + at, scattered(at));
		target_poke(&t, OTHER_STACK(1) + 0x80 + at, scattered(at));
	}
	unspool_record_save(&store, &crash);
	assert_true(bytes_saved(&store, start_sp()) > 300);
	assert_true(bytes_saved(&store, OTHER_STACK(1) + 0x80) > 300);
}

TEST(with_no_tables_a_saved_sp_leads_to_the_interrupted_stack)
{
	struct unspool_store store = ram_store(1024);

	declare_other_stacks();
	remove_tables();
	target_poke(&t, TARGET_STACK_TOP - 8, OTHER_TOP(2) - 0x60, OTHER_TOP(2) - 0x20);
	unspool_record_save(&store, &crash);
	assert_int_equal(bytes_saved(&store, OTHER_TOP(2) - 0x60), 0x60);
}

TEST(stale_pointers_do_not_hide_the_interrupted_stack)
{
	struct unspool_store store = ram_store(1024);

	declare_other_stacks();
	remove_tables();
	target_poke(&t, TARGET_STACK_TOP - 12, OTHER_TOP(2) - 0x60, OTHER_STACK(2) + 0x40,
		    OTHER_STACK(0) + 0x40);
	unspool_record_save(&store, &crash);
	assert_int_equal(bytes_saved(&store, OTHER_TOP(2) - 0x60), 0x60);
}

TEST(overflowed_stack_is_saved_from_its_bottom)
{
	struct unspool_store store = ram_store(512);

	remove_tables();
	unspool_regs_set(&t.regs, UNSPOOL_REG_SP, TARGET_STACK - 0x128);
	unspool_record_save(&store, &crash);
	assert_in_range(bytes_saved(&store, TARGET_STACK), 360, 512);
}

static unspool_addr recursing(unsigned n)
{
	return scattered(n < 2 ? n : n < 50000 ? 2 : n < 99990 ? 3 + n % 3 : n);
}

TEST(deep_recursion_is_folded_and_keeps_its_beginning)
{
	struct unspool_store store = ram_store(256);
	const char *report;

	t.stack.range.end = TARGET_RAM + TARGET_RAM_SIZE;
	build_stack(&t.regs, t.stack.range.end, 100000, recursing);
	report = saved_and_printed(&store);
	assert_contains(report, live_trace(&t.regs));
	assert_contains(report, "(x 49998)");
	assert_contains(report, "#99999  1000ff04");
}

TEST(long_trace_keeps_both_ends)
{
	build_stack(&t.regs, TARGET_STACK_TOP, 500, scattered);
	for (size_t size = 256; size <= 4096; size *= 2) {
		struct unspool_store store = ram_store(size);
		const char *report = saved_and_printed(&store);

		assert_contains(report, "  #15 ");
		assert_contains(strstr(report, " lines cut --\n"), "  #484  ");
		assert_contains(report, "  #499  1000ff04  [kernel+0x1000ff04]\n  end: complete");
	}
}

TEST(cut_trace_says_so)
{
	struct unspool_store store = ram_store(96);

	assert_contains(saved_and_printed(&store), "  end: record full\n");
}

TEST(relocated_module_keeps_its_load_address_after_a_reboot)
{
	struct unspool_store store = ram_store(256);

	remove_tables();
	t.module.bias = 0x10000000;
	unspool_record_save(&store, &crash);
	t.module.bias = 0x500000;
	assert_contains(printed(&store), "10000100  [kernel+0x100]");
	assert_contains(printed(&store), " bias 10000000\n");
}

TEST(printing_options_hide_nothing_from_the_record)
{
	struct unspool_store store = ram_store(256);

	t.options = (struct unspool_options){ .skip = 2, .max_frames = 3, .call_sites = true };
	crash.options = &t.options;
	assert_contains(saved_and_printed(&store), live_trace(&t.regs));
}

TEST(stored_text_cannot_control_the_terminal)
{
	struct unspool_store store = ram_store(512);

	crash.message = "a\033[2J\nb";
	assert_contains(saved_and_printed(&store), "PANIC: a?[2J b\n");
}
