// SPDX-License-Identifier: MIT
/*
 * libgcc's unwinder in the same image, as in a program that throws. It must still work through
 * the library's stand-in personality routines, and the two must find the same frames.
 */
#include <unwind.h>

#include "cpu.h"

#define DEPTH	  8
#define MAX_PCS	  (3 * DEPTH + 8)
#define SYST_FREE 5 /* counting, with no interrupt */
#define SYST_MAX  0xffffff
#define SLED	  100

const struct unspool_port unspool_port = {
	.write = board_write,
	.space = { BOARD_SPACE },
	.halt = board_exit,
};

static unspool_addr ours[MAX_PCS], theirs[MAX_PCS];
static size_t our_count, their_count;
static uint32_t our_ticks, their_ticks;
static volatile unsigned sink;

/* Only for the link: no walk calls it. */
void abort(void);
void abort(void)
{
	unspool_panic("abort");
}

static _Unwind_Reason_Code note_frame(struct _Unwind_Context *context, void *unused)
{
	(void)unused;
	theirs[their_count++] = _Unwind_GetIP(context);
	return their_count < MAX_PCS ? _URC_NO_REASON : _URC_FAILURE;
}

static TRACED void walk_both_ways(void)
{
	struct unspool_self self;
	const struct unspool_space *space = unspool_self(&self);
	uint32_t start = SYST_CVR;

	our_count = unspool_backtrace(space, ours, MAX_PCS, NULL, NULL);
	our_ticks = start - SYST_CVR;
	start = SYST_CVR;
	_Unwind_Backtrace(note_frame, NULL);
	their_ticks = start - SYST_CVR;
}

/* NOLINTBEGIN(misc-no-recursion) */
static void small_frame(unsigned depth);

/* Its opcodes do not fit in the index, so it names personality routine 1. */
static TRACED void large_frame(unsigned depth)
{
	volatile char buffer[264];

	__asm__ __volatile__("" ::: "r8", "r10");
	buffer[0] = 0;
	small_frame(depth - 1);
	sink += buffer[0];
}

static TRACED void saving_frame(unsigned depth)
{
	unsigned a = sink, b = sink, c = sink;

	large_frame(depth);
	sink = a * sink + b * sink + c;
}

static TRACED void small_frame(unsigned depth)
{
	if (depth)
		saving_frame(depth);
	else
		walk_both_ways();
	sink++;
}
/* NOLINTEND(misc-no-recursion) */

static void write_console(void *context, const char *text, size_t size)
{
	(void)context;
	board_write(text, size);
}

void kernel_main(void)
{
	static const struct unspool_writer out = { .write = write_console };
	uint32_t sled_ticks;
	bool same;

	SYST_RVR = SYST_MAX;
	SYST_CSR = SYST_FREE;
	small_frame(DEPTH);
	sled_ticks = SYST_CVR;
	__asm__ __volatile__(".rept %c0 - 1\n\tnop\n\t.endr" : : "i"(SLED));
	sled_ticks -= SYST_CVR;

	/* The first PCs are the two calls, and libgcc leaves out the reset handler. */
	same = their_count > 3 * DEPTH && our_count == their_count + 1;
	for (size_t i = 1; same && i < their_count; i++)
		same = ours[i] == theirs[i];
	unspool_put(&out, same ? "same frames as libgcc" : "not libgcc's frames");
	unspool_put(&out, "; instructions a frame: ");
	unspool_put_decimal(&out, our_ticks * SLED / sled_ticks / our_count);
	unspool_put(&out, ", libgcc ");
	unspool_put_decimal(&out, their_ticks * SLED / sled_ticks / their_count);
	unspool_put(&out, "\n");
	board_exit();
}
