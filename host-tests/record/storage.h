/* SPDX-License-Identifier: MIT */
/* Resets, power cuts and the rules of flash. */

#define DEVICE_SIZE 256

enum tear {
	TEAR_CLEAN,   /* the unit is written up to the cut */
	TEAR_GARBAGE, /* all of it is left undefined */
	TEAR_CACHE,   /* of what was not flushed, only some units arrive */
	TEARS
};

/* Memory behind hooks, which fails the test if its rules are broken. */
static struct device {
	uint8_t cells[DEVICE_SIZE], flushed[DEVICE_SIZE];
	bool programmed[DEVICE_SIZE];
	struct unspool_store store;
	uint8_t erased;
	unsigned erasures;
	long power; /* bytes until the cut, or negative */
	enum tear tear;
	uint64_t seed;
	jmp_buf reset;
} device;

static void spend_power(size_t unit_offset, size_t unit)
{
	if (device.power-- != 0)
		return;
	for (size_t i = 0; device.tear == TEAR_GARBAGE && i < unit; i++) {
		device.cells[unit_offset + i] = (uint8_t)random_next(&device.seed);
		device.programmed[unit_offset + i] = true;
	}
	for (size_t at = 0; device.tear == TEAR_CACHE && at < DEVICE_SIZE; at += unit)
		if (random_below(&device.seed, 2))
			memcpy(device.cells + at, device.flushed + at, unit);
	longjmp(device.reset, 1);
}

static bool device_write(void *context, size_t offset, const void *data, size_t size)
{
	(void)context;
	assert_int_equal(size, device.store.unit);
	assert_int_equal(offset % size, 0);
	assert_true(offset + size <= DEVICE_SIZE);
	for (size_t i = 0; i < size; i++) {
		spend_power(offset, size);
		assert_false(device.store.erase && device.programmed[offset + i]);
		device.cells[offset + i] = ((const uint8_t *)data)[i];
		device.programmed[offset + i] = device.cells[offset + i] != device.erased;
	}
	return true;
}

static bool device_erase(void *context)
{
	(void)context;
	device.erasures++;
	for (size_t i = 0; i < DEVICE_SIZE; i++) {
		spend_power(i & ~(device.store.unit - 1UL), device.store.unit);
		device.cells[i] = device.erased;
		device.programmed[i] = false;
	}
	return true;
}

static void device_flush(void *context)
{
	(void)context;
	memcpy(device.flushed, device.cells, DEVICE_SIZE);
}

static const struct unspool_store *new_device(unsigned unit, bool flash, uint8_t erased)
{
	memset(&device, 0, sizeof(device));
	memset(device.cells, erased, DEVICE_SIZE);
	device.erased = erased;
	device.power = -1;
	device.seed = unit;
	device.store = (struct unspool_store){
		.memory = device.cells,
		.size = DEVICE_SIZE,
		.write = device_write,
		.erase = flash ? device_erase : NULL,
		.flush = device_flush,
		.unit = (uint8_t)unit,
	};
	return &device.store;
}

static void save_first(void)
{
	crash.message = "first";
	assert_true(unspool_record_save(&device.store, &crash));
}

static void save_second(void)
{
	crash.message = "second";
	assert_true(unspool_record_save(&device.store, &crash));
}

static void clear_store(void)
{
	assert_true(unspool_record_clear(&device.store));
}

/* All that the next boot could learn. To free. */
static char *observe(void)
{
	g_string_printf(text, "%u\n", unspool_record_test(&device.store));
	unspool_record_export(&writer, &device.store);
	return g_strdup(text->str);
}

static bool is_cut_short(void (*action)(void))
{
	if (setjmp(device.reset))
		return true;
	action();
	return false;
}

/* After a cut at any byte of @action, the store is as before or as after, and still works. */
static void cut_at_every_byte(void (*action)(void))
{
	static struct device start;
	g_autofree char *before = observe(), *after = NULL;
	long cut = 0;

	device_flush(NULL);
	start = device;
	action();
	after = observe();
	assert_string_not_equal(before, after);

	for (;; cut++) {
		g_autofree char *found = NULL;
		unsigned count;

		device = start;
		device.seed += (uint64_t)cut;
		device.power = cut;
		if (!is_cut_short(action))
			break;
		device.power = -1;
		found = observe();
		if (strcmp(found, before) != 0)
			assert_string_equal(found, after);

		count = unspool_record_test(&device.store);
		save_second();
		assert_int_equal(unspool_record_test(&device.store), count + 1);
	}
	assert_true(cut >= device.store.unit);
	device.power = -1;
	g_string_truncate(text, 0);
}

TEST(power_cut_at_every_byte_leaves_the_old_state_or_the_new)
{
	build_stack(&t.regs, TARGET_STACK_TOP, 4, scattered);
	for (unsigned unit = 4; unit <= UNSPOOL_STORE_MAX_UNIT; unit *= 2) {
		for (enum tear tear = 0; tear < TEARS; tear++) {
			for (int flash = 0; flash <= (tear != TEAR_CACHE); flash++) {
				new_device(unit, flash, 0xff);
				device.tear = tear;
				cut_at_every_byte(save_first);
				cut_at_every_byte(save_second);
				if (!flash)
					cut_at_every_byte(save_second);
				cut_at_every_byte(clear_store);
			}
		}
	}
}

/* Plain RAM has no hook to cut at, so every prefix of the changes is tried, in the order written.
 */
TEST(reset_within_a_count_in_ram_keeps_the_old_count_or_the_new)
{
	struct unspool_store store = ram_store(256), torn = ram_store(256);
	uint8_t before[256];

	unspool_record_save(&store, &crash);
	for (unsigned count = 1; count < 300; count++) {
		memcpy(before, store.memory, sizeof(before));
		unspool_record_save(&store, &crash);
		for (size_t cut = 0; cut < 32; cut++) {
			memcpy(torn.memory, before, sizeof(before));
			memcpy(torn.memory, store.memory, cut);
			assert_in_range(unspool_record_test(&torn), count, count + 1);
		}
	}
}

TEST(magic_number_is_written_only_after_all_else_is_flushed)
{
	const struct unspool_store *store = new_device(8, false, 0);
	uint8_t whole[DEVICE_SIZE];
	long cut = 0;

	save_first();
	memcpy(whole, device.flushed, DEVICE_SIZE);
	assert_memory_equal(device.cells, whole, DEVICE_SIZE);
	do {
		new_device(8, false, 0);
		device.power = cut++;
		assert_true(is_cut_short(save_first));
	} while (!device.cells[0]);
	assert_memory_equal(device.flushed + 8, whole + 8, DEVICE_SIZE - 8);
	assert_int_equal(unspool_record_test(store), 0);
}

TEST(crash_loop_keeps_the_first_and_counts_the_rest)
{
	const struct unspool_store *store = new_device(4, false, 0);

	build_stack(&t.regs, TARGET_STACK_TOP, 2, scattered);
	save_first();
	for (unsigned n = 0; n < 1000; n++)
		save_second();
	assert_int_equal(unspool_record_test(store), 1001);
	assert_contains(printed(store), "RECORDED PANIC: first\n  later crashes: 1000\n");

	for (unsigned n = 0; n < 32000; n++)
		save_second();
	assert_contains(printed(store), "later crashes: 32767 or more\n");

	clear_store();
	save_second();
	assert_contains(printed(store), "RECORDED PANIC: second\n   pc");
}

TEST(crash_loop_never_erases_flash)
{
	for (int erased = 0; erased <= 0xff; erased += 0xff) {
		const struct unspool_store *store = new_device(8, true, (uint8_t)erased);

		save_first();
		assert_int_equal(device.erasures, !erased);
		for (unsigned n = 0; n < 100; n++)
			save_second();
		assert_int_equal(device.erasures, !erased);
		assert_contains(printed(store), "first\n  later crashes: 4 or more\n");
	}
}

TEST(cold_boot_noise_is_no_record)
{
	struct unspool_store store = ram_store(256);
	uint8_t *bytes = store.memory;
	uint64_t seed = 1;

	for (unsigned round = 0; round < 600; round++) {
		for (size_t i = 0; i < store.size; i++)
			bytes[i] = round < 256 ? (uint8_t)round : (uint8_t)random_next(&seed);
		if (round % 2)
			memcpy(bytes, "\xf5spl\1\0\x18\0\x40\0\0", 12);
		assert_int_equal(unspool_record_test(&store), 0);
		assert_false(unspool_record_print(&writer, &store, NULL));
		assert_false(unspool_record_export(&writer, &store));
		assert_true(unspool_record_save(&store, &crash));
		assert_int_equal(unspool_record_test(&store), 1);
	}
	assert_string_equal(take_text(), "");
}

TEST(any_flipped_bit_is_noticed)
{
	struct unspool_store store = ram_store(512);
	const struct record_header *header = store.memory;
	uint8_t *bytes = store.memory;
	size_t body, end;

	unspool_record_save(&store, &crash);
	body = header->body;
	end = body + header->size;
	for (size_t bit = 0; bit < 8 * end; bit++) {
		bool in_tally = bit / 8 >= sizeof(*header) && bit / 8 < body;

		bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
		assert_int_equal(unspool_record_test(&store), in_tally);
		bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
	}
}

TEST(checksum_is_the_standard_crc32)
{
	assert_int_equal(record_crc(record_crc(0, "1234", 4), "56789", 5), 0xcbf43926);
}

TEST(clear_leaves_no_stack_bytes_behind)
{
	static const uint8_t zeros[512];
	struct unspool_store store = ram_store(sizeof(zeros));

	unspool_record_save(&store, &crash);
	assert_true(unspool_record_clear(&store));
	assert_memory_equal(store.memory, zeros, sizeof(zeros));
}

TEST(update_may_change_the_size_and_unit_of_the_store)
{
	struct unspool_store store = ram_store(1024);

	store.size = 256;
	unspool_record_save(&store, &crash);
	store.size = 1024;
	store.unit = 32;
	unspool_record_save(&store, &crash);
	assert_contains(printed(&store), live_trace(&t.regs));
}

TEST(store_of_any_size_and_alignment_is_never_overrun)
{
	crash.message = "assertion failed: count > 0";
	for (size_t size = 0; size < 400; size++) {
		struct unspool_store store = ram_store(size + 1);
		bool saved;

		store.memory = (char *)store.memory + 1;
		store.size = size;
		saved = unspool_record_save(&store, &crash);
		assert_true(saved || size < 128);
		assert_int_equal(unspool_record_test(&store), saved);
		if (size >= 128)
			assert_contains(printed(&store), "  #3 ");
	}
}

static bool device_read(void *context, size_t offset, void *to, size_t size)
{
	(void)context;
	assert_true(offset + size <= DEVICE_SIZE);
	memcpy(to, device.cells + offset, size);
	return true;
}

TEST(store_need_not_be_mapped)
{
	g_autofree char *mapped = NULL, *unmapped = NULL;

	new_device(16, true, 0xff);
	device.store.memory = NULL;
	device.store.read = device_read;
	save_first();
	save_second();
	unmapped = observe();
	device.store = (struct unspool_store){ .memory = device.cells, .size = DEVICE_SIZE };
	mapped = observe();
	assert_contains(take_text(), "2\ncrash record");
	assert_string_equal(unmapped, mapped);
}

static bool failing_write(void *context, size_t offset, const void *data, size_t size)
{
	return offset != 96 && device_write(context, offset, data, size);
}

TEST(failed_write_commits_nothing)
{
	const struct unspool_store *store = new_device(8, true, 0xff);

	device.store.write = failing_write;
	assert_false(unspool_record_save(store, &crash));
	assert_int_equal(device.cells[0], 0xff);
}
