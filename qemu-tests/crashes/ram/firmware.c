// SPDX-License-Identifier: MIT
/*
 * The README's port on a Cortex-M0, which has no guard to offer. The stack overflows through every
 * variable, the library's own included, and then off the end of RAM.
 */
#include "truth.h"

extern char data_start[], stack_end[];

static const struct unspool_range ram = UNSPOOL_RANGE(data_start, stack_end);
static UNSPOOL_NOINIT char kept[896];

static void write_text(void *context, const char *text, size_t size)
{
	(void)context;
	board_write(text, size);
}

static void halt(void)
{
	static const struct unspool_writer console = { write_text, NULL };

	unspool_record_export(&console, &unspool_port.store);
	board_exit();
}

const struct unspool_port unspool_port = {
	.store = UNSPOOL_STORE(kept),
	.write = board_write,
	.halt = halt,
	.space = { .readable = &ram, .readable_count = 1 },
};

static TRACED void descend(unsigned level) /* NOLINT(misc-no-recursion) */
{
	volatile unsigned locals[6];

	locals[0] = level;
	if (locals[0] + 1)
		descend(level + 1);
	UNSPOOL_KEEP_FRAME();
}

static TRACED void load_settings(void)
{
	descend(0);
	UNSPOOL_KEEP_FRAME();
}

void kernel_main(void)
{
	load_settings();
	board_exit();
}
