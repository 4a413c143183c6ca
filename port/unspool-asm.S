/* SPDX-License-Identifier: MIT */
/* All of the library's assembly. port/unspool.c is the rest. */
#include "link/notes.S"
#include <unspool/asm.h>
#include <unspool/sources.h>

#include "panic/config.h"

#include UNSPOOL_ARCH_ASM
#if HAS_PORT
#include "panic/stack.S"
#include "panic/defaults.S"
#endif

UNSPOOL_OBJECT_NOTES
