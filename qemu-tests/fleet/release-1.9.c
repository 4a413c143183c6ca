// SPDX-License-Identifier: MIT
#include "fleet.h"

const char release[] = "1.9";

void start_release(void)
{
	__asm__ volatile(".rept 14\nnop\n.endr");
}
