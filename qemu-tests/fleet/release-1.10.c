// SPDX-License-Identifier: MIT
#include "fleet.h"

const char release[] = "1.10";

void start_release(void)
{
	__asm__ volatile(".rept 28\nnop\n.endr");
}
