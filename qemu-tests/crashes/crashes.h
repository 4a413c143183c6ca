/* SPDX-License-Identifier: MIT */
/*
 * The crashes that matter most, in an image that is linked as the manual says: its port is
 * constant, and the library holds only what the port uses. Each scenario is judged twice, by the
 * report that the target prints and by what "unspool decode" makes of the record.
 */
#ifndef CRASHES_H
#define CRASHES_H

#include "kernel.h"

#if defined(__arm__) && __ARM_ARCH_PROFILE == 'M'
#define ON_CORTEX_M
#endif

#define DEEP_STACK_SIZE (2400 * sizeof(uintptr_t))
#define STORE_SIZE	(512 * sizeof(uintptr_t))

/* The port knows it only as readable memory, and so does not know where the stack ends. */
struct plain_ram {
	char stack[256 * sizeof(uintptr_t)];
	char secret[32];
};

extern struct plain_ram plain_ram;
extern const struct unspool_range plain_ram_range;
extern char deep_stack[DEEP_STACK_SIZE], store[STORE_SIZE];
extern const struct unspool_stack_array deep_stack_array;

/* What both ports have. */
#define PORT_HOOKS \
	.store = UNSPOOL_STORE(store), .write = port_write, .halt = port_halt, .feed_watchdog = feed
#define PORT_SPACE                                                              \
	BOARD_SPACE, .stack_arrays = &deep_stack_array, .stack_array_count = 1, \
		.readable = &plain_ram_range, .readable_count = 1

void port_write(const char *text, size_t size);
void port_halt(void);

/* A scenario may set these. Without @at_halt, the trace must be that of the current truth. */
extern void (*volatile at_write)(void), (*volatile at_halt)(void), (*volatile check_store)(void);

void expect_panic_trace(void);
/* The target prints @text, which is no part of the record. */
void expect_printed(const char *text);

/* Runs @run as a new task, with a truth of its own. */
void run_on(struct unspool_range stack, void (*run)(void));
/* The same with no task switch: it jumps to @entry, as if called from @false_return. */
void start_fiber(struct unspool_range stack, void (*entry)(void), uintptr_t false_return);

UNSPOOL_INLINE uintptr_t stack_pointer(void)
{
	uintptr_t sp;

#if defined(__riscv)
	__asm__ __volatile__("mv %0, sp" : "=r"(sp));
#elif defined(__x86_64__) || defined(__i386__)
	__asm__ __volatile__("mov " SP_NAME ", %0" : "=r"(sp));
#else
	__asm__ __volatile__("mov %0, sp" : "=r"(sp));
#endif
	return sp;
}

#define RANGE_OF(array) ((struct unspool_range){ (uintptr_t)(array), (uintptr_t)(&(array) + 1) })

/* Faults, and leaves the truth as it is. */
void fault_in_hook(void);

/* Overwrites the saved return address of its caller, which begins with TRUTH. */
void overwrite_return_address(uintptr_t value);

/* Calls descend() until @levels are on the stack, and then traps. With 0 it never ends. */
void recurse(uintptr_t levels);

/* watchdog.c: from start_watchdog() on, each gap between two feeds is checked. */
void start_watchdog(void);
void feed(void);
void check_watchdog(void);

#endif
