/* SPDX-License-Identifier: MIT */
/* For the tables trap_slots and switch_slots, which each width defines ahead of trap.c. */
#ifndef UNSPOOL_X86_NATIVE_SLOTS_H
#define UNSPOOL_X86_NATIVE_SLOTS_H

#include "../../../core/base/base.h"

/* clang-format off */
#define TRAP_SLOT(NAME, name)	{ UNSPOOL_REG_##NAME, offsetof(struct unspool_trap_frame, name) }
#define SWITCH_SLOT(NAME, name) { UNSPOOL_REG_##NAME, offsetof(struct unspool_switch_frame, name) }
/* clang-format on */

#endif
