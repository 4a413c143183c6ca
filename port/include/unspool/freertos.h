/* SPDX-License-Identifier: MIT */
/*
 * For FreeRTOS on Cortex-M and RISC-V. Include this on the last line of FreeRTOSConfig.h, and put
 * port/freertos on the include path, where tasks.c finds the rest. docs/freertos.md is the guide.
 */
#ifndef UNSPOOL_FREERTOS_H
#define UNSPOOL_FREERTOS_H

#ifndef __ASSEMBLER__
#include <unspool/rtos.h>

/*
 *	const struct unspool_port unspool_port = {
 *		.space = { .readable = &ram, .readable_count = 1, UNSPOOL_FREERTOS_SPACE },
 *		UNSPOOL_FREERTOS_PORT,
 *	};
 */
#define UNSPOOL_FREERTOS_PORT .task = unspool_freertos_task, .title = unspool_freertos_title

#define UNSPOOL_FREERTOS_SPACE                                        \
	.sentinels = &unspool_freertos_sentinel, .sentinel_count = 1, \
	.stubs = unspool_freertos_stubs, .stub_count = UNSPOOL_FREERTOS_STUBS

#ifdef __riscv
#define UNSPOOL_FREERTOS_STUBS 4
#else
#define UNSPOOL_FREERTOS_STUBS 1
#endif

UNSPOOL_EXTERN unspool_addr unspool_freertos_sentinel;
UNSPOOL_EXTERN struct unspool_stub unspool_freertos_stubs[UNSPOOL_FREERTOS_STUBS];
UNSPOOL_EXTERN bool unspool_freertos_task(const struct unspool_space *space, size_t n,
					  struct unspool_task *task);
UNSPOOL_EXTERN const char *unspool_freertos_title(const struct unspool_space *space,
						  const char *message);

/* unspool_panic() by another name. Not knowing that it never returns, a compiler keeps frames. */
#ifdef __riscv
UNSPOOL_EXTERN void unspool_freertos_panic(const char *message);
#else
UNSPOOL_EXTERN void unspool_freertos_panic(const char *message) __asm__("unspool_panic");
#endif

UNSPOOL_EXTERN void unspool_freertos_assert(unsigned line);

/* Learns what this kernel saves. vTaskStartScheduler() calls it, through the macro below. */
UNSPOOL_EXTERN void unspool_freertos_start(void);

#ifdef __riscv
/* For mtvec. It panics at a fault, and hands all else to FreeRTOS. It overwrites mscratch. */
UNSPOOL_EXTERN void unspool_freertos_trap(void);
#endif

/* Where a task's function returns to. It panics, with a trace that shows no stale caller. */
UNSPOOL_EXTERN void unspool_freertos_task_exit(void);
#ifndef configTASK_RETURN_ADDRESS
#define configTASK_RETURN_ADDRESS unspool_freertos_task_exit
#endif

#undef configINCLUDE_FREERTOS_TASK_C_ADDITIONS_H
#define configINCLUDE_FREERTOS_TASK_C_ADDITIONS_H 1

#ifndef FREERTOS_TASKS_C_ADDITIONS_INIT
#define FREERTOS_TASKS_C_ADDITIONS_INIT() unspool_freertos_start()
#endif

#ifndef configRECORD_STACK_HIGH_ADDRESS
#define configRECORD_STACK_HIGH_ADDRESS 1
#endif

#ifndef configCHECK_FOR_STACK_OVERFLOW
#define configCHECK_FOR_STACK_OVERFLOW 2
#endif

/* The line keeps a compiler from merging two calls, and the loop from making a tail call. */
#undef configASSERT
#define configASSERT(condition)                                    \
	do {                                                       \
		if (!(condition))                                  \
			for (;;)                                   \
				unspool_freertos_assert(__LINE__); \
	} while (0)

#endif
#endif
