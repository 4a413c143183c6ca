// SPDX-License-Identifier: MIT
/* The port of the test kernel, which a scenario may change. */
#include "kernel.h"

static void after_panic(void)
{
	expect_trace(current_truth[board_cpu()], &panic_expectation);
	kernel_next();
}

/* The library sees this as a constant. */
struct unspool_port kernel_port = {
	.write = board_write,
	.space = { BOARD_SPACE },
	.halt = after_panic,
};
extern const struct unspool_port unspool_port __attribute__((__alias__("kernel_port")));
