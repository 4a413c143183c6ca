// SPDX-License-Identifier: MIT
#include <unspool/panic.h>

#include "kernel.h"

static volatile bool has_disk;

static __attribute__((noinline)) void read_block(void)
{
	if (!has_disk)
		unspool_panic("no disk");
}

void mount_root(void)
{
	read_block();
	UNSPOOL_KEEP_FRAME();
}
