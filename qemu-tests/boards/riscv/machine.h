/* SPDX-License-Identifier: MIT */
/*
 * QEMU's virt machine, RV32 or RV64. The kernel runs in machine mode, or with BOARD_SUPERVISOR in
 * supervisor mode. Machine mode then does nothing but step it, entry stubs included.
 */
#ifndef MACHINE_H
#define MACHINE_H

#ifndef BOARD_SUPERVISOR
#define BOARD_SUPERVISOR 0
#endif
#if BOARD_SUPERVISOR
#define MODE	    s
#define MODE_NAME   "s"
#define MODE_NUMBER 1
#else
#define MODE	    m
#define MODE_NAME   "m"
#define MODE_NUMBER 3
#endif

#define STACK_SIZE	   0x8000
#define GUARD_SIZE	   0x1000
#define GUARDED_STACK_SIZE 0x10000

/* The upper word of a time that no test reaches. QEMU overflows on a much later one. */
#define NEVER_HIGH 0x100

#ifndef __ASSEMBLER__
#include <unspool/trap.h>

#define BOARD_BAD_ADDRESS	0x10
#define BOARD_WILD_CODE		0x00badbac
#define BOARD_CAUSE_STORE	"access fault, write to 0x00000"
#define BOARD_CAUSE_FETCH	"access fault, fetch from 0x00"
#define BOARD_SAVED_REGS	8, 9, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27
#define BOARD_TASK_STACK_SIZE	0x4000
#define BOARD_TEXT_UNITS	0x20000
#define BOARD_INSTRUCTION_ALIGN 2
#define BOARD_NULL_FAULTS	1
#define BOARD_HAS_LIBC		1
#define BOARD_OVERFLOW_FRAMES	1000
#define BOARD_NESTS_FAULTS	1
#define BOARD_INTERRUPT_LEVELS	3
#define BOARD_HAS_LONG_RUN	1

#ifndef BOARD_HAS_GUARD
#define BOARD_HAS_GUARD 1
#endif

#ifdef __clang__
#define BOARD_CAUSE_TRAP "illegal instruction"
#else
#define BOARD_CAUSE_TRAP "breakpoint"
#endif

extern char main_stack[STACK_SIZE], trap_stack[STACK_SIZE], guarded_stack[GUARDED_STACK_SIZE];
extern const struct unspool_stack board_stacks[3];
#define BOARD_SPACE .stacks = board_stacks, .stack_count = 3

UNSPOOL_INLINE uintptr_t board_code_address(uintptr_t address)
{
	return address;
}

/* A device's register. */
#define DEVICE(type, address) (*(volatile type *)(address))

#define CLINT_MSIP     DEVICE(uint32_t, 0x2000000)
#define CLINT_MTIMECMP (&DEVICE(uint32_t, 0x2004000))
#define CLINT_MTIME    DEVICE(uintptr_t, 0x200bff8)

/* mtime runs at 10 MHz, and with -icount shift=10 an instruction takes 1024 ns. */
#define TICKS_PER_INSTRUCTION 10
#define NEVER		      ((uint64_t)NEVER_HIGH << 32)

#define STATUS_SPP 0x100

#define CAUSE_INTERRUPT ((uintptr_t)1 << (__riscv_xlen - 1))
#define CAUSE_SOFTWARE	(CAUSE_INTERRUPT | MODE_NUMBER)
#define CAUSE_TIMER	(CAUSE_INTERRUPT | (4 + MODE_NUMBER))

/* @op is w, s or c, to write the CSR or set or clear bits. */
#define CSR(op, name, value) \
	__asm__ __volatile__("csr" #op " " name ", %0" : : "r"((uintptr_t)(value)) : "memory")

/* start.S */
extern const char trap_entry[], trap_entry_end[], task_start[];
void switch_stacks(uintptr_t *from, uintptr_t to);

void board_trap(struct unspool_trap_frame *frame);

/* scenarios/stepping.c: while there is an observer, it is called before every instruction. */
void observe_steps(void (*observer)(const struct unspool_trap_frame *frame));
void on_step(struct unspool_trap_frame *frame);

/* Is called for a synchronous trap in place of the panic, if set. */
extern void (*exception_handler)(struct unspool_trap_frame *frame);
#endif

#endif
