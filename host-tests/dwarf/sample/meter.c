// SPDX-License-Identifier: MIT
#include "meter.h"

volatile int reading;

int read_meter(int scale)
{
	for (int n = 0; n < scale; n++)
		store_twice(n * scale);
	return reading; /* the last line of read_meter */
}
