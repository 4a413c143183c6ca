// SPDX-License-Identifier: MIT
/*
 * Confirms the figures from the call graph: paints the stack, makes a call into the very library
 * that was measured, and sees how far the paint is gone. FIGURES names the file that has them.
 */
#include "damage/scene.h"
#include "support/command.h"

#define PAINT	    0xa5a5a5a5a5a5a5a5
#define PAINT_WORDS 1024

static size_t most;

/* A macro, as a function would put its own frame on the paint. */
#define MEASURE(call)                                           \
	do {                                                    \
		volatile uint64_t *sp;                          \
		long words;                                     \
                                                                \
		__asm__ volatile("mov %%rsp, %0" : "=r"(sp));   \
		for (words = PAINT_WORDS; words; words--)       \
			sp[-words] = PAINT;                     \
		call;                                           \
		for (words = PAINT_WORDS; sp[-words] == PAINT;) \
			words--;                                \
		most = 8UL * words > most ? 8UL * words : most; \
	} while (0)

static void confirm(const char *function)
{
	size_t computed =
		strtoul(command_output("sed -n 's/^%s //p' " FIGURES, function), NULL, 10);

	print_message("%s: %zu bytes painted, %zu computed\n", function, most, computed);
	assert_in_range(most, computed * 2 / 3, computed);
}

static void write_nothing(void *context, const char *text, size_t size)
{
	(void)context, (void)text, (void)size;
}

/* Starts at each frame of the scene, and then where only a scan can go on. */
static bool start_at(unsigned n)
{
	const struct scene_frame *frame = &scene[n % SCENE_FRAMES];

	t.space.stub_count = HAS_STUBS; /* a build without them refuses the whole walk */
	target_start(&t, n < SCENE_FRAMES ? frame->pc : TARGET_CODE, frame->sp, true);
	if (n == SCENE_FRAMES)
		unspool_regs_set_overflowed(&t.regs);
	return n <= SCENE_FRAMES;
}

TEST(a_step_of_the_cursor_stays_within_its_figure)
{
	static struct unspool_cursor cursor;
	bool more;

	for (unsigned n = 0; start_at(n); n++) {
		unspool_start(&cursor, &t.space, &t.regs, &t.options);
		do
			MEASURE(more = unspool_next(&cursor, t.frames));
		while (more);
	}
	confirm("unspool_next");
}

TEST(an_array_stays_within_its_figure)
{
	static unspool_addr pcs[SCENE_FRAMES];

	t.options.regs = &t.regs;
	for (unsigned n = 0; start_at(n); n++)
		MEASURE(unspool_backtrace_from(&t.space, &t.regs, pcs, SCENE_FRAMES, &t.options,
					       &t.end));
	confirm("unspool_backtrace_from");
}

TEST(printing_stays_within_its_figure)
{
	static const struct unspool_writer writer = { write_nothing, NULL };

	for (unsigned n = 0; start_at(n); n++)
		MEASURE(unspool_print(&writer, &t.space, &t.regs, &t.options));
	confirm("unspool_print");
}

TEST(indexing_stays_within_its_figure)
{
	static uint32_t storage[4 * SCENE_FRAMES];

	MEASURE(unspool_index(&t.module, storage, ARRAY_SIZE(storage)));
	confirm("unspool_index");
}

static int set_up(void **state)
{
	(void)state;
	scene_build();
	target_load(&t);
	t.options.scan = HAS_STUBS;
	most = 0;
	return 0;
}

int main(int argc, char **argv)
{
	return run_all_tests(argc, argv, set_up);
}
