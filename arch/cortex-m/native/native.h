/* SPDX-License-Identifier: MIT */
/* What this processor has, and what the fault entry shares with fault.c. */
#ifndef UNSPOOL_CORTEX_M_NATIVE_H
#define UNSPOOL_CORTEX_M_NATIVE_H

#include "../../../port/panic/config.h"

#define HAS_FAULT_ENTRY (HAS_PORT && CALLS(fault_entry))

/* Armv6-M and Armv8-M Baseline have HardFault alone, and nothing to say why. */
#define HAS_FAULT_STATUS (__ARM_ARCH_ISA_THUMB >= 2)

#if defined(__ARM_FEATURE_CMSE) && __ARM_FEATURE_CMSE == 3
#define IS_SECURE_BUILD 1
#else
#define IS_SECURE_BUILD 0
#endif

#define HAS_STACK_LIMITS (__ARM_ARCH >= 8 && (HAS_FAULT_STATUS || IS_SECURE_BUILD))

#ifndef __ASSEMBLER__
#include "../../../port/panic/port.h"
#include "../exception.h"

/* @main_limit is MSPLIM as the fault found it. */
HIDDEN NORETURN void unspool_fault(uint32_t main_limit, struct unspool_exception *exception);
#endif

#endif
