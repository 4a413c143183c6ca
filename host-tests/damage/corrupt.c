// SPDX-License-Identifier: MIT
/* Seeded damage to stacks, registers and tables. A case depends on its number alone. */
#include <unistd.h>

#include "scene.h"
#include "support/random.h"

#define CASES	     1000000
#define HANG_SECONDS 600
#define LONGEST_CALL 8 /* so many bytes of code must be there to be checked */

static uint64_t seed;
static struct unspool_module module;
static struct unspool_regs regs;
static struct unspool_bytes header, sorted;
static uint8_t stack_copies[2][SCENE_STACK_SIZE];

static uint64_t below(uint64_t limit)
{
	return random_below(&seed, limit);
}

/* Noise seldom gets past the first check, so most values are nearly right. */
static unspool_addr tempting_word(void)
{
	const struct unspool_range *stack = &scene_stacks[below(2)].range;
	const struct scene_frame *frame = &scene[below(SCENE_FRAMES)];
	const unspool_addr words[] = {
		random_next(&seed),
		0,
		below(64) - 32,
		frame->pc,
		frame->pc,
		frame->sp + 8 * below(8),
		frame->sp + below(64),
		stack->start + 8 * below(17) - 64,
		stack->end + 4 * below(33) - 96,
		TARGET_CODE + below(FUNCTION_SIZE * (SCENE_FRAMES + 2)),
		TARGET_CODE + below(2) * TARGET_CODE_SIZE + below(17) - 8,
	};

	return words[below(ARRAY_SIZE(words))];
}

/* Each returns how many frames come before the damage. */

static size_t damage_stack(void)
{
	size_t victim = below(SCENE_FRAMES);
	unspool_addr *word = (unspool_addr *)scene[victim].sp + below(8), fill = tempting_word();
	unspool_addr *top = (unspool_addr *)((scene[victim].sp | (SCENE_STACK_SIZE - 1)) + 1);
	bool uniform = below(2);

	for (size_t count = below(2) ? 1 : 1 + below(64); count && word < top; count--)
		*word++ = uniform ? fill : tempting_word();
	return victim + 1;
}

static size_t damage_registers(void)
{
	static const unsigned numbers[] = { UNSPOOL_REG_RIP, UNSPOOL_REG_RSP, UNSPOOL_REG_RBP,
					    UNSPOOL_REG_RBX, UNSPOOL_REG_CS };

	for (unsigned count = 1 + below(3); count; count--)
		unspool_regs_set(&t.regs, numbers[below(ARRAY_SIZE(numbers))], tempting_word());
	t.regs.interrupted = below(2);
	return 0;
}

static void damage_bytes(const struct unspool_bytes *bytes, size_t start, size_t end)
{
	static const uint8_t edges[] = { 0, 1, 0x7f, 0x80, 0xff };

	for (unsigned count = 1 + below(4); count; count--) {
		uint8_t *byte = (uint8_t *)bytes->start + start + below(end - start);
		const uint8_t values[] = { below(256), below(0x30), *byte ^ 1U << below(8),
					   edges[below(ARRAY_SIZE(edges))] };

		*byte = values[below(ARRAY_SIZE(values))];
	}
}

/* Leaves the addresses alone, with which an FDE could take over the code of an earlier frame. */
static size_t damage_program(void)
{
	enum {
		LONGEST_HEAD = 21,
		LONGEST_DEBUG_HEAD = 36
	};
	size_t victim = below(SCENE_FRAMES), start = scene[victim].fde_start;
	bool debug = scene[victim].table == &t.debug_frame;

	start += debug ? LONGEST_DEBUG_HEAD : LONGEST_HEAD;
	if (start >= scene[victim].fde_end)
		return damage_stack();
	damage_bytes(debug ? &t.module.debug_frame : &t.module.eh_frame, start,
		     scene[victim].fde_end);
	return victim + 1;
}

static size_t size_of(const struct unspool_bytes *bytes)
{
	return (uintptr_t)bytes->end - (uintptr_t)bytes->start;
}

static size_t damage_table(void)
{
	struct unspool_bytes *tables[] = { &t.module.eh_frame, &t.module.debug_frame,
					   &t.module.eh_frame_hdr, &t.module.index };
	struct unspool_bytes *table = tables[below(ARRAY_SIZE(tables))];

	if (!table->start)
		table = tables[0];
	damage_bytes(table, 0, size_of(table));
	return 1;
}

static size_t damage_everything(void)
{
	damage_stack();
	damage_table();
	return damage_registers();
}

static void repair(const struct unspool_bytes *bytes, const void *from)
{
	memcpy((void *)bytes->start, from, size_of(bytes));
}

/* Undoes all damage, and picks a way to search. */
static void begin_case(unsigned search)
{
	for (size_t i = 0; i < ARRAY_SIZE(scene_stacks); i++)
		memcpy((void *)scene_stacks[i].range.start, stack_copies[i], SCENE_STACK_SIZE);
	repair(&module.eh_frame, t.eh_frame.bytes);
	repair(&module.debug_frame, t.debug_frame.bytes);
	repair(&header, scene_header.bytes);
	repair(&module.index, sorted.start);
	t.regs = regs;
	t.module = module;
	if (search != 0)
		t.module.index = (struct unspool_bytes){ 0 };
	if (search > 1)
		t.module.eh_frame_hdr = header;
}

static int set_up(void **state)
{
	size_t words;

	(void)state;
	scene_build();
	for (size_t i = 0; i < ARRAY_SIZE(scene_stacks); i++)
		memcpy(stack_copies[i], (void *)scene_stacks[i].range.start, SCENE_STACK_SIZE);
	header = target_table(&scene_header);
	words = unspool_index(&t.module, NULL, 0);
	unspool_index(&t.module, guarded_alloc(4 * words), words);
	sorted = target_bytes(t.module.index.start, size_of(&t.module.index), 0);
	module = t.module;
	regs = t.regs;
	alarm(HANG_SECONDS);
	return 0;
}

static void check_kept(size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (i >= t.count || t.frames[i].pc != scene[i].pc ||
		    t.frames[i].sp != scene[i].sp || !t.frames[i].sure)
			broken("a frame before the damage has changed");
}

TEST(the_undamaged_scene_is_walked_to_its_end)
{
	for (unsigned search = 0; search < 3; search++) {
		begin_case(search);
		assert_int_equal(checked_walk(true), SCENE_FRAMES);
		assert_int_equal(t.end.why, UNSPOOL_STOP_COMPLETE);
		check_kept(SCENE_FRAMES);
	}
}

TEST(no_damage_makes_a_walk_fault_hang_or_lose_the_earlier_frames)
{
	static size_t (*const kinds[])(void) = { damage_stack,	 damage_stack, damage_registers,
						 damage_program, damage_table, damage_everything };
	size_t endings[UNSPOOL_STOP_COUNT] = { 0 }, reasons = 0;

	for (case_number = 0; case_number < CASES; case_number++) {
		size_t intact;

		seed = case_number;
		begin_case(below(8));
		t.options.scan = !below(8);
		intact = kinds[below(ARRAY_SIZE(kinds))]();
		checked_walk(!below(16));
		check_kept(intact);
		reasons += !endings[t.end.why]++;
	}
	print_message("%u cases, %zu different endings, %zu complete\n", CASES, reasons,
		      endings[UNSPOOL_STOP_COMPLETE]);
	assert_true(reasons >= 15 && endings[UNSPOOL_STOP_COMPLETE] < CASES / 2);
}

/* The interrupted PC of a trap may be anywhere, and so may a return into its stub. */
static bool is_trap_code(unspool_addr address)
{
	size_t frame = (address - TARGET_CODE) / FUNCTION_SIZE - 1;

	return frame == SCENE_TRAP_FRAME || frame == SCENE_STUB_FRAME;
}

static bool is_true_return(unspool_addr address)
{
	for (size_t n = 0; n < SCENE_FRAMES; n++)
		if (scene[n].pc == address)
			return true;
	return false;
}

/* A pointer to a function, a return address with its low byte changed, or any other. */
static unspool_addr address_in_code(size_t victim)
{
	const unspool_addr addresses[] = {
		TARGET_CODE + FUNCTION_SIZE * below(SCENE_FRAMES),
		(scene[victim + 1].pc & ~0xffUL) | below(256),
		TARGET_CODE + LONGEST_CALL + below(FUNCTION_SIZE * SCENE_FRAMES),
	};

	return addresses[below(ARRAY_SIZE(addresses))];
}

TEST(a_return_address_that_follows_no_call_is_never_sure)
{
	static const uint8_t nop = 0x90, call[] = { 0xe8, 0, 0, 0, 0 };
	size_t guessed = 0, refused = 0;

	memset(t.code, nop, TARGET_CODE_SIZE);
	for (size_t n = 0; n < SCENE_FRAMES; n++)
		target_write(&t, scene[n].pc - sizeof(call), call, sizeof(call));
	t.options.scan = false;

	for (case_number = 0; case_number < CASES / 20; case_number++) {
		size_t victim;
		unspool_addr address;

		seed = case_number;
		victim = below(SCENE_FRAMES - 1);
		address = address_in_code(victim);
		/* Start-up code often links by hand, so any address inside it is believed. */
		if (is_trap_code(scene[victim].pc - 1) || is_trap_code(address - 1) ||
		    is_true_return(address) || address > TARGET_CODE + FUNCTION_SIZE * SCENE_FRAMES)
			continue;
		begin_case(below(8));
		*(unspool_addr *)(scene[victim].sp + SCENE_RETURN_SLOT) = address;
		checked_walk(!below(16));
		check_kept(victim + 1);
		if (t.count > victim + 1 && t.frames[victim + 1].sure)
			broken("a false return address is sure");
		if (t.count == victim + 1 && t.end.why == UNSPOOL_STOP_COMPLETE)
			broken("a broken trace is complete");
		guessed += t.count > victim + 1;
		refused += t.end.why == UNSPOOL_STOP_NOT_A_RETURN;
	}
	print_message("%zu go on as guesses, and %zu end there\n", guessed, refused);
	assert_true(guessed && refused);
}

int main(int argc, char **argv)
{
	return run_all_tests(argc, argv, set_up);
}
