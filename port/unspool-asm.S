/* SPDX-License-Identifier: MIT */
/* All of the library's assembly. port/unspool.c is the rest. */
#include "link/notes.S"
#include <unspool/sources.h>

#include UNSPOOL_ARCH_ASM
#include "panic/defaults.S"
