// SPDX-License-Identifier: MIT
/* A small system with a bug: its timer interrupt unlinks an entry whose neighbour is wild. */
#include "board.h"

#define NOINLINE __attribute__((__noinline__))

/* All that the library needs to know. The board's fault handler calls unspool_panic_at(). */
const struct unspool_port unspool_port = {
	.write = board_write,
	.space = { BOARD_SPACE },
	.halt = board_exit,
};

struct timer {
	struct timer *volatile next, *volatile previous;
};

static struct timer retransmit = { .next = (struct timer *)BOARD_BAD_ADDRESS };
static struct timer *volatile due = &retransmit;
static volatile unsigned ticks, expired, packets, checksum;

static NOINLINE void list_remove(struct timer *timer)
{
	timer->next->next = timer->previous;
}

static NOINLINE void timer_expire(struct timer *timer)
{
	list_remove(timer);
	expired++;
}

static NOINLINE void timer_tick(void)
{
	timer_expire(due);
	ticks++;
}

static NOINLINE void checksum_packet(void)
{
	board_timer(timer_tick);
	while (!ticks)
		checksum++;
}

static NOINLINE void receive_packet(void)
{
	checksum_packet();
	packets++;
}

void kernel_main(void)
{
	if (unspool_self_check())
		receive_packet();
	board_exit();
}
