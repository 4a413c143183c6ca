/* SPDX-License-Identifier: MIT */
/* What this processor has, and what the fault entry shares with fault.c. */
#ifndef UNSPOOL_CORTEX_M_NATIVE_H
#define UNSPOOL_CORTEX_M_NATIVE_H

#ifndef CONFIG_UNSPOOL_FAULT_STACK_SIZE
#define CONFIG_UNSPOOL_FAULT_STACK_SIZE 3072
#endif

/* Armv6-M and Armv8-M Baseline have HardFault alone, and nothing to say why. */
#define HAS_FAULT_STATUS (__ARM_ARCH_ISA_THUMB >= 2)

#if defined(__ARM_FEATURE_CMSE) && __ARM_FEATURE_CMSE == 3
#define IS_SECURE_BUILD 1
#else
#define IS_SECURE_BUILD 0
#endif

#define HAS_STACK_LIMITS (__ARM_ARCH >= 8 && (HAS_FAULT_STATUS || IS_SECURE_BUILD))

#ifndef __ASSEMBLER__
#include <unspool/panic.h>
#include <unspool/trap.h>

#include "../exception.h"

/* @main_limit is MSPLIM as the fault found it. */
__attribute__((__noreturn__)) void unspool_fault(struct unspool_exception *exception,
						 uint32_t main_limit);
#endif

#endif
