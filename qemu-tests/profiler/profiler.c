// SPDX-License-Identifier: MIT
/* A sampling profiler: the timer interrupt saves the trace of whatever it interrupted. */
#include <unspool/depot.h>

#include "board.h"

#define NOINLINE  __attribute__((__noinline__))
#define MAX_DEPTH 16

const struct unspool_port unspool_port = {
	.write = board_write,
	.space = { BOARD_SPACE },
	.halt = board_exit,
};

static unspool_addr memory[1024];
static const struct unspool_depot depot = { memory, sizeof(memory), .interrupted = true };
static const struct unspool_space *space;
static volatile bool sampling;

/* The frames before the interrupted one are the handler's own. */
static void take_sample(void)
{
	unspool_addr pcs[MAX_DEPTH];
	struct unspool_cursor cursor;
	struct unspool_frame frame;
	struct unspool_regs regs;
	size_t depth = 0;

	if (!sampling)
		return;
	unspool_capture(&regs);
	unspool_start(&cursor, space, &regs, NULL);
	while (depth < MAX_DEPTH && unspool_next(&cursor, &frame) && frame.sure)
		if (depth || frame.interrupted)
			pcs[depth++] = frame.pc;
	unspool_depot_save(&depot, pcs, depth);
	board_timer(take_sample);
}

/* The system to profile. All its time goes into one function, so only the callers tell why. */

static NOINLINE void copy_bytes(unsigned count)
{
	for (volatile unsigned n = 0; n < count; n++)
		;
}

static NOINLINE void decompress(void)
{
	copy_bytes(6000);
	UNSPOOL_KEEP_FRAME();
}

static NOINLINE void receive_packet(void)
{
	copy_bytes(1000);
	decompress();
	UNSPOOL_KEEP_FRAME();
}

static NOINLINE void draw_screen(void)
{
	copy_bytes(3000);
	UNSPOOL_KEEP_FRAME();
}

static void write_text(void *context, const char *text, size_t size)
{
	(void)context;
	board_write(text, size);
}

void kernel_main(void)
{
	static const struct unspool_writer writer = { write_text, NULL };
	static struct unspool_self self;

	space = unspool_self(&self);
	sampling = true;
	board_timer(take_sample);
	for (unsigned round = 0; round < 5; round++) {
		receive_packet();
		draw_screen();
	}
	sampling = false;
	unspool_depot_export(&writer, &depot, space);
	board_exit();
}
