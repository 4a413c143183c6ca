/* SPDX-License-Identifier: MIT */
#ifndef ASM_H
#define ASM_H

#include <unspool/types.h>

/* Calls @next with SP four bytes off its usual alignment, and with its own return address. */
void call_misaligned(void (*next)(void *return_address));

/* Moves SP to @sp, then takes an exception. */
void trap_with_stack(uintptr_t sp);

#endif
