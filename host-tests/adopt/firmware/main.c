// SPDX-License-Identifier: MIT
#include <unspool/panic.h>

#include "board.h"

static const struct unspool_range ram = UNSPOOL_RANGE(_sram, _estack);

const struct unspool_port unspool_port = {
	.write = uart_write,
	.halt = reset,
	.space = { .readable = &ram, .readable_count = 1 },
};

int main(void)
{
	if (unspool_self_check())
		poll_sensor();
	return 0;
}
