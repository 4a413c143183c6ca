/* SPDX-License-Identifier: MIT */
/* Where every image keeps its crash record: RAM that none of their linker scripts knows of. */
#ifndef STORE_H
#define STORE_H

#include <unspool/panic.h>

#define CRASH_STORE { .memory = (void *)0x20008000, .size = 1024 }

#endif
