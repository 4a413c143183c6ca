/* SPDX-License-Identifier: MIT */
/* Each processor has the layout of its FreeRTOS port. Offsets are in bytes from the saved SP. */
#if __ARM_ARCH >= 8
#define SAVED_EXC_RETURN		4
#define SAVED_R4			8
#define SAVED_SIZE			40
#define portHAS_STACK_OVERFLOW_CHECKING 1
#elif defined(__ARM_FP)
#define SAVED_R4	 0
#define SAVED_EXC_RETURN 32
#define SAVED_SIZE	 36
#elif __ARM_ARCH == 7
#define SAVED_R4   0
#define SAVED_SIZE 32
#else
#define SAVED_EXC_RETURN 0
#define SAVED_R4	 4
#define SAVED_SIZE	 36
#endif

#ifndef __ASSEMBLER__
#include "cpu.h"

#ifdef portHAS_STACK_OVERFLOW_CHECKING
#define LIMIT(argument) argument,
#else
#define LIMIT(argument)
#endif

uintptr_t *pxPortInitialiseStack(uintptr_t *top, LIMIT(uintptr_t *limit) void (*entry)(void *),
				 void *argument);
#define NEW_CONTEXT(limit, top, ...) pxPortInitialiseStack(top, LIMIT(limit) __VA_ARGS__)

#define ICSR_PENDSVSET (1U << 28)
#define YIELD()                        \
	do {                           \
		ICSR = ICSR_PENDSVSET; \
		BARRIER();             \
	} while (0)

extern uint32_t data_start[], bss_end[];
#define KERNEL_RAM UNSPOOL_RANGE(data_start, bss_end)
#endif
