/* SPDX-License-Identifier: MIT */
/*
 * QEMU's virt machine. The kernel runs at EL1 on SP_EL0, and takes exceptions on SP_EL1; EL2 does
 * nothing but step it, vectors included. With BOARD_LEVEL=2 all of it is at EL2.
 */
#ifndef MACHINE_H
#define MACHINE_H

#ifndef BOARD_LEVEL
#define BOARD_LEVEL 1
#endif

#define STACK_SIZE	   0x8000
#define GUARDED_STACK_SIZE 0x10000

/* Fewer than 48, so that a signature has bits where a guess would not look for them. */
#define ADDRESS_BITS 39

#ifndef __ASSEMBLER__
#include <unspool/trap.h>

#define BOARD_BAD_ADDRESS	0x10
#define BOARD_WILD_CODE		0x00badbac
#define BOARD_CAUSE_STORE	"data abort, translation fault at level 2, write to 0x0000000000000010"
#define BOARD_CAUSE_TRAP	"breakpoint 0x"
#define BOARD_CAUSE_FETCH	"instruction abort, translation fault at level 2, fetch from 0x00"
#define BOARD_SAVED_REGS	19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29
#define BOARD_TASK_STACK_SIZE	0x4000
#define BOARD_TEXT_UNITS	0x40000
#define BOARD_INSTRUCTION_ALIGN 4
#define BOARD_NULL_FAULTS	1
#define BOARD_HAS_GUARD		1
#define BOARD_OVERFLOW_FRAMES	1000
#define BOARD_NESTS_FAULTS	1
#define BOARD_INTERRUPT_LEVELS	3
#define BOARD_HAS_LONG_RUN	1

extern char main_stack[STACK_SIZE], trap_stack[STACK_SIZE], guarded_stack[GUARDED_STACK_SIZE];
extern const struct unspool_stack board_stacks[3];
#define BOARD_SPACE .stacks = board_stacks, .stack_count = 3

UNSPOOL_INLINE uintptr_t board_code_address(uintptr_t address)
{
	return address & (((uintptr_t)1 << ADDRESS_BITS) - 1);
}

#define SET_REGISTER(name, value) \
	__asm__ __volatile__("msr " name ", %0; isb" : : "r"((uintptr_t)(value)) : "memory")

#define ESR_CLASS(esr)	 ((esr) >> 26 & 0x3f)
#define CLASS_SVC	 0x15
#define CLASS_HVC	 0x16
#define CLASS_STEP_LOWER 0x32
#define CLASS_STEP	 0x33

/* start.S */
extern const char trap_entry[], trap_entry_end[], task_start[];
void switch_stacks(uintptr_t *from, uintptr_t to);
void use_one_stack(void); /* carries on with SP_ELx, so that exceptions come on this stack */
void step_keeping_vectors(struct unspool_trap_frame *frame);

void board_trap(struct unspool_trap_frame *frame);

/* scenarios/stepping.c: while there is an observer, it is called before every instruction. */
void observe_steps(void (*observer)(const struct unspool_trap_frame *frame));
void on_step(struct unspool_trap_frame *frame);

/* Is called for a synchronous exception in place of the panic, if set. */
extern void (*exception_handler)(struct unspool_trap_frame *frame);
#endif

#endif
