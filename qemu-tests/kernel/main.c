// SPDX-License-Identifier: MIT
/* Runs one scenario at each boot. */
#include "kernel.h"

#define NOINIT	       __attribute__((__section__(".noinit"), __used__))
#define PROGRESS_MAGIC 0x70726f67

extern const struct scenario scenarios_start[], scenarios_end[];

/* The runner has QEMU load a scenario's name here. Emulated RAM starts as zeroes. */
NOINIT volatile char chosen_scenario[32];

static NOINIT volatile struct {
	uint32_t magic, next;
} progress;

struct expectation panic_expectation;

void kernel_next(void)
{
	say("@end\n");
	board_reset();
}

__attribute__((__weak__)) void board_prepare(void)
{
}

static bool is_wanted(const struct scenario *scenario)
{
	if (!chosen_scenario[0])
		return !scenario->by_name;
	for (size_t i = 0; chosen_scenario[i] == scenario->name[i]; i++)
		if (!scenario->name[i])
			return true;
	return false;
}

TRACED void kernel_main(void)
{
	TRUTH;

	if (progress.magic != PROGRESS_MAGIC) {
		progress.magic = PROGRESS_MAGIC;
		progress.next = 0;
	}
	while (&scenarios_start[progress.next] < scenarios_end) {
		const struct scenario *scenario = &scenarios_start[progress.next++];

		if (is_wanted(scenario)) {
			say("@scenario %s %x\n", scenario->name,
			    board_code_address((uintptr_t)kernel_main));
			board_prepare();
			scenario->run();
			kernel_next();
		}
	}
	say("@done\n");
	board_exit();
}
