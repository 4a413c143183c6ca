// SPDX-License-Identifier: MIT
/* unspool_backtrace() takes short cuts. These tests hold it to what the cursor finds. */
#include "support/random.h"
#include "support/target.h"

#define FUNCTION_SIZE 0x400
#define MAX_DEPTH     24

enum shape {
	PLAIN,
	SAVES_BOTH,
	ON_RBP,
	ON_RBX,
	TRAP,
	NO_CFI,
	OUTERMOST,
	SHAPES
};

static const char *const programs[SHAPES] = {
	[PLAIN] = "def_cfa_offset 16",
	[SAVES_BOTH] = "def_cfa_offset 32; offset rbp 2; offset rbx 3",
	[ON_RBP] = "def_cfa rbp 16; offset rbp 2",
	[ON_RBX] = "def_cfa rbx 16; offset rbx 2",
	[TRAP] = "def_cfa_offset 32; offset rbp 2; offset rbx 3",
	[OUTERMOST] = "undefined rip",
};

#define FUNCTIONS (4 * SHAPES)

static struct target t;
static struct unspool_cache cache;
static unspool_addr planned[MAX_DEPTH];
static uint64_t seed;

static unspool_addr pc_in(unsigned function)
{
	return TARGET_CODE + function * FUNCTION_SIZE + 0x20;
}

static int set_up(void **state)
{
	(void)state;
	target_init(&t);
	target_fill_with_calls(&t);
	memset(&cache, 0, sizeof(cache));
	for (unsigned n = 0; n < FUNCTIONS; n++) {
		if (!programs[n % SHAPES])
			continue;
		cfi_cie(&t.eh_frame, .augmentation = n % SHAPES == TRAP ? "zRS" : "zR");
		cfi_emit(&t.eh_frame, "def_cfa rsp 8; offset rip 1");
		cfi_fde(&t.eh_frame, TARGET_CODE + n * FUNCTION_SIZE, FUNCTION_SIZE);
		cfi_emit(&t.eh_frame, "%s", programs[n % SHAPES]);
	}
	target_load(&t);
	return 0;
}

/* Runs the calls of @functions, outermost last, as far as the stack and two registers go. */
static void build_stack(const unsigned *functions, size_t depth)
{
	unspool_addr sp = TARGET_STACK_TOP - 64, rbp = 0, rbx = 0;

	planned[depth - 1] = pc_in(functions[depth - 1]);
	for (size_t n = depth - 1; n--;) {
		enum shape shape = functions[n] % SHAPES;

		planned[n] = pc_in(functions[n]);
		target_poke(&t, sp - 32, 0, rbx, shape == ON_RBX ? rbx : rbp, planned[n + 1]);
		if (shape == ON_RBP || shape == NO_CFI)
			rbp = sp - 16;
		else if (shape == ON_RBX)
			rbx = sp - 16;
		else if (shape != PLAIN)
			rbp = rbx = 0xdead;
		sp -= shape == PLAIN ? 16 : 32;
	}
	unspool_regs_clear(&t.regs);
	target_start(&t, planned[0], sp, false);
	unspool_regs_set(&t.regs, UNSPOOL_REG_RBP, rbp);
	unspool_regs_set(&t.regs, UNSPOOL_REG_RBX, rbx);
}

/* Mostly plain shapes, and some of any below @limit. */
static size_t build_random_stack(enum shape limit)
{
	size_t depth = 1 + random_below(&seed, MAX_DEPTH);
	unsigned functions[MAX_DEPTH];

	for (size_t n = 0; n < depth; n++)
		functions[n] = SHAPES * random_below(&seed, 4) +
			       random_below(&seed, random_below(&seed, 4) ? ON_RBX : limit);
	functions[depth - 1] = OUTERMOST;
	build_stack(functions, depth);
	return depth;
}

static size_t trace(unspool_addr *pcs, size_t max, struct unspool_cache *with,
		    struct unspool_end *end)
{
	struct unspool_options options = t.options;

	options.cache = with;
	return unspool_backtrace_from(&t.space, &t.regs, pcs, max, &options, end);
}

static void assert_array_is_the_cursors(size_t max)
{
	size_t count = 0;
	unsigned why;

	target_rewalk(&t);
	while (count < t.count && count < max && t.frames[count].sure)
		count++;
	why = count == t.count	     ? t.end.why
	      : t.frames[count].sure ? UNSPOOL_STOP_MAX_FRAMES
				     : UNSPOOL_STOP_UNSURE;

	for (unsigned run = 0; run < 3; run++) {
		unspool_addr *pcs = test_malloc(max * sizeof(*pcs) + 1);
		struct unspool_end end;

		assert_int_equal(trace(pcs, max, run ? &cache : NULL, &end), count);
		for (size_t n = 0; n < count; n++)
			assert_int_equal(pcs[n], t.frames[n].pc);
		assert_int_equal(end.why, why);
		if (count == t.count)
			assert_int_equal(end.where, t.end.where);
		test_free(pcs);
	}
}

TEST(the_array_is_the_calls_that_were_made)
{
	for (unsigned n = 0; n < 2000; n++) {
		size_t depth = build_random_stack(NO_CFI);
		unspool_addr pcs[MAX_DEPTH];
		struct unspool_end end;

		assert_int_equal(trace(pcs, MAX_DEPTH, n % 2 ? &cache : NULL, &end), depth);
		assert_memory_equal(pcs, planned, depth * sizeof(*pcs));
		assert_int_equal(end.why, UNSPOOL_STOP_COMPLETE);
	}
}

static void choose_options(void)
{
	static const struct unspool_module *const this_module = &t.module;
	unspool_addr excluded = pc_in(random_below(&seed, FUNCTIONS));

	t.options = (struct unspool_options){
		.skip = random_below(&seed, 3) ? 0 : random_below(&seed, 5),
		.max_frames = random_below(&seed, 3) ? 0 : random_below(&seed, 12),
		.call_sites = !random_below(&seed, 8),
		.scan = !random_below(&seed, 8),
		.skip_modules = &this_module,
		.skip_module_count = !random_below(&seed, 30),
	};
	if (!random_below(&seed, 6))
		t.options.exclude = (struct unspool_range){ excluded - 8, excluded + 8 };
}

static void choose_declarations(void)
{
	static const struct unspool_range ram = { TARGET_RAM, TARGET_RAM + TARGET_RAM_SIZE };
	static struct unspool_range entry;
	static unspool_addr sentinel;

	sentinel = pc_in(random_below(&seed, FUNCTIONS));
	entry.start = pc_in(random_below(&seed, FUNCTIONS)) - 0x20;
	entry.end = entry.start + FUNCTION_SIZE;
	t.space.entries = &entry;
	t.space.entry_count = !random_below(&seed, 4);
	t.space.sentinels = &sentinel;
	t.space.sentinel_count = !random_below(&seed, 4);
	t.module.frame_pointers = random_below(&seed, 2);
	/* As after an overflow, SP may begin below its stack. */
	t.space.readable = &ram;
	t.space.readable_count = !random_below(&seed, 4);
	t.stack.range.start = t.space.readable_count ? TARGET_STACK_TOP - 0x100 : TARGET_STACK;
	t.space.generation++;
}

static void damage_stack(void)
{
	unspool_addr slot = TARGET_STACK_TOP - 64 - 8 * random_below(&seed, 2 * MAX_DEPTH);
	const unspool_addr junk[] = {
		0,
		slot,
		slot + 4,
		slot - 64,
		TARGET_STACK_TOP - 8,
		TARGET_STACK_TOP - 16,
		slot + (1ULL << 63),
		pc_in(random_below(&seed, FUNCTIONS)),
		random_next(&seed),
	};

	target_poke(&t, slot, junk[random_below(&seed, ARRAY_SIZE(junk))]);
}

TEST(the_array_is_the_cursors_whatever_the_options_and_the_damage)
{
	struct unspool_bytes eh_frame = t.module.eh_frame;

	for (unsigned n = 0; n < 6000; n++) {
		if (n % 20 == 0) {
			t.module.eh_frame =
				random_below(&seed, 6) ? eh_frame : (struct unspool_bytes){ 0 };
			choose_declarations();
		}
		build_random_stack(OUTERMOST);
		choose_options();
		for (unsigned wounds = random_below(&seed, 3); wounds--;)
			damage_stack();
		assert_array_is_the_cursors(random_below(&seed, 3) ? 2 * MAX_DEPTH
								   : random_below(&seed, 8));
	}
}

/* gcc keeps a copy of the return address below the padding, and the true CFA under the record. */
TEST(a_realigned_record_gives_its_caller_the_true_sp)
{
	const unspool_addr cfa = TARGET_STACK_TOP - 0xa0, record = cfa - 0x30;
	struct unspool_module modules[] = { t.module, { .frame_pointers = true } };

	modules[0].text.end = modules[1].text.start = pc_in(FUNCTIONS);
	modules[1].text.end = t.module.text.end;
	t.space.modules = modules;
	t.space.module_count = 2;
	target_poke(&t, record - 8, cfa, 0, pc_in(PLAIN), 0, pc_in(SHAPES + PLAIN), 0, pc_in(PLAIN),
		    0, pc_in(OUTERMOST));
	target_start(&t, pc_in(FUNCTIONS + 1), record - 32, false);
	unspool_regs_set(&t.regs, UNSPOOL_REG_RBP, record);

	assert_array_is_the_cursors(MAX_DEPTH);
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, pc_in(FUNCTIONS + 1), pc_in(PLAIN),
		     pc_in(OUTERMOST));
}

static unspool_addr function_with(const char *augmentation, const char *program)
{
	cfi_cie(&t.eh_frame, .augmentation = augmentation);
	cfi_emit(&t.eh_frame, "def_cfa rsp 8; offset rip 1");
	cfi_fde(&t.eh_frame, TARGET_CODE + FUNCTIONS * FUNCTION_SIZE, FUNCTION_SIZE);
	cfi_emit(&t.eh_frame, "%s", program);
	target_load(&t);
	return pc_in(FUNCTIONS);
}

TEST(a_return_address_in_a_register_is_followed_at_the_top_of_the_stack)
{
	unspool_addr odd = function_with("zR", "register rip rbx");

	target_poke(&t, TARGET_STACK_TOP - 32, 0, odd);
	target_start(&t, pc_in(PLAIN), TARGET_STACK_TOP - 32, false);
	unspool_regs_set(&t.regs, UNSPOOL_REG_RBP, 0);
	unspool_regs_set(&t.regs, UNSPOOL_REG_RBX, pc_in(OUTERMOST));

	assert_array_is_the_cursors(MAX_DEPTH);
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, pc_in(PLAIN), odd, pc_in(OUTERMOST));
}

TEST(a_frame_pointer_in_another_register_is_followed)
{
	const unspool_addr sp = TARGET_STACK_TOP - 128,
			   odd = function_with("zR", "register rbp rbx");

	t.module.frame_pointers = true;
	target_poke(&t, sp, 0, odd, pc_in(NO_CFI), 0, 0, pc_in(OUTERMOST));
	target_start(&t, pc_in(PLAIN), sp, false);
	unspool_regs_set(&t.regs, UNSPOOL_REG_RBP, 0);
	unspool_regs_set(&t.regs, UNSPOOL_REG_RBX, sp + 32);

	assert_array_is_the_cursors(MAX_DEPTH);
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, pc_in(PLAIN), odd, pc_in(NO_CFI), pc_in(OUTERMOST));
}

/* In undivided RAM a trap may lead to a lower SP. On one stack it may not. */
TEST(a_walk_from_below_its_stack_enters_it)
{
	const struct unspool_range ram = { TARGET_RAM, TARGET_RAM + TARGET_RAM_SIZE };
	const unspool_addr sp = TARGET_STACK_TOP - 0x100;
	unspool_addr trap = function_with("zRS", "def_cfa_offset 16; offset rsp 2");

	t.space.readable = &ram;
	t.space.readable_count = 1;
	t.stack.range.start = sp + 8;
	target_poke(&t, sp, 0, pc_in(PLAIN), 0, trap, sp + 16, pc_in(OUTERMOST));
	target_start(&t, pc_in(PLAIN), sp, false);
	unspool_regs_set(&t.regs, UNSPOOL_REG_RBP, 0);

	assert_array_is_the_cursors(MAX_DEPTH);
	assert_trace(&t, UNSPOOL_STOP_NO_PROGRESS, pc_in(PLAIN), pc_in(PLAIN), trap);
}

static const unsigned simple_calls[] = { PLAIN, SAVES_BOTH, ON_RBP, SHAPES + PLAIN, OUTERMOST };

TEST(the_cache_answers_until_the_generation_changes)
{
	unspool_addr pcs[MAX_DEPTH];
	struct unspool_end end;

	build_stack(simple_calls, 5);
	assert_int_equal(trace(pcs, MAX_DEPTH, &cache, &end), 5);
	t.module.eh_frame = (struct unspool_bytes){ 0 };
	assert_int_equal(trace(pcs, MAX_DEPTH, &cache, &end), 5);

	t.space.generation++;
	assert_int_equal(trace(pcs, MAX_DEPTH, &cache, &end), 1);
	assert_int_equal(end.why, UNSPOOL_STOP_NO_TABLES);
}

TEST(a_cache_is_made_in_any_memory_that_has_room_for_one)
{
	const size_t sizes[] = { sizeof(cache), UNSPOOL_CACHE_SIZE(2048) - 1,
				 UNSPOOL_CACHE_SIZE(2048), 1 << 20 };
	const unsigned orders[] = { 0, 0, 1, 5 };

	assert_null(unspool_cache_init(&cache, sizeof(cache) - 1));
	assert_null(unspool_cache_init((char *)&cache + 1, sizeof(cache)));
	for (size_t size = 0; size < ARRAY_SIZE(sizes); size++) {
		void *memory = memset(malloc(sizes[size]), 0xa5, sizes[size]);
		struct unspool_cache *made = unspool_cache_init(memory, sizes[size]);

		assert_int_equal(made->order, orders[size]);
		for (unsigned n = 0; n < 500; n++) {
			size_t depth = build_random_stack(NO_CFI);
			unspool_addr pcs[MAX_DEPTH];

			made->used += n % 2 * 5000; /* as in a large program, where it prefetches */
			t.space.generation += n % 100 == 0;
			assert_int_equal(trace(pcs, MAX_DEPTH, made, NULL), depth);
			assert_memory_equal(pcs, planned, depth * sizeof(*pcs));
		}
		free(memory);
	}
}

static unsigned nested_walks;

/* Stands for an NMI that walks another space with the same cache, in the middle of a walk. */
static const struct unspool_module *interrupt(void *context, unspool_addr address)
{
	struct unspool_options options = { .cache = &cache };
	struct unspool_module bare = { .text = t.module.text };
	struct unspool_space other = {
		.modules = &bare, .module_count = 1, .stacks = &t.stack, .stack_count = 1
	};
	struct unspool_cache before = cache;
	unspool_addr pcs[MAX_DEPTH];

	(void)context, (void)address;
	assert_int_equal(unspool_backtrace_from(&other, &t.regs, pcs, MAX_DEPTH, &options, NULL),
			 1);
	assert_memory_equal(before.slots, cache.slots, sizeof(cache.slots));
	assert_ptr_equal(cache.space, &t.space);
	nested_walks++;
	return &t.module;
}

TEST(a_nested_walk_leaves_the_cache_alone)
{
	unspool_addr pcs[MAX_DEPTH];

	build_stack(simple_calls, 5);
	t.space.module_count = 0;
	t.space.find_module = interrupt;
	assert_int_equal(trace(pcs, MAX_DEPTH, &cache, NULL), 5);
	assert_memory_equal(pcs, planned, 5 * sizeof(*pcs));
	assert_true(nested_walks > 0);
	assert_false(cache.busy);
}

/* Any bits, but more often with a short way to the return address. */
static uint32_t junk_head(void)
{
	return (uint32_t)random_next(&seed) & ~(0xffffU << (4 + random_below(&seed, 13)) & 0xffff);
}

TEST(a_trampled_cache_reads_nothing_outside_the_stack)
{
	for (unsigned n = 0; n < 3000; n++) {
		unspool_addr pcs[MAX_DEPTH], outside = pc_in(FUNCTIONS);
		size_t count;

		/* Below the stack is a guard page, and above it are return addresses found nowhere
		 * else. */
		for (unsigned word = 0; !n && word < 0x1000; word++)
			target_poke(&t, TARGET_STACK_TOP + 8 * word, outside);
		build_stack(simple_calls, 5);
		count = trace(pcs, MAX_DEPTH, &cache, NULL);
		while (count--)
			assert_int_not_equal(pcs[count], outside);
		for (size_t slot = 0; slot < UNSPOOL_CACHE_SLOTS; slot++) {
			if (!cache.slots[slot].pc)
				continue;
			cache.slots[slot].head = junk_head();
			cache.slots[slot].caller = (uint32_t)random_next(&seed) >> n % 32;
		}
		cache.order = (uint8_t)(n % 200);
	}
}

int main(int argc, char **argv)
{
	return run_all_tests(argc, argv, set_up);
}
