// SPDX-License-Identifier: MIT
#include "fleet.h"

const char release[] = "2.0";

void start_release(void)
{
	__asm__ volatile(".rept 42\nnop\n.endr");
}
