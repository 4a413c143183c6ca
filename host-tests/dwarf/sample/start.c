// SPDX-License-Identifier: MIT
#include "meter.h"

void _start(void);

__attribute__((noinline)) void complain(int value)
{
	reading += value;
}

void _start(void)
{
	for (;;)
		store_twice(read_meter(reading));
}
