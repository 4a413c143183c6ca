/* SPDX-License-Identifier: MIT */
/* What the RISC-V and AArch64 boards share. Each includes this in its machine.h. */
#ifndef VIRT_H
#define VIRT_H

#define STACK_SIZE	   0x8000
#define GUARDED_STACK_SIZE 0x10000
#define SWITCH_SIZE	   (16 * UNSPOOL_ADDR_SIZE) /* holds a struct unspool_switch_frame */

#ifndef __ASSEMBLER__
#include <unspool/trap.h>

#define BOARD_BAD_ADDRESS      0x10
#define BOARD_WILD_CODE	       0x00badbac
#define BOARD_TASK_STACK_SIZE  0x4000
#define BOARD_TEXT_UNITS       0x40000
#define BOARD_NULL_FAULTS      1
#define BOARD_OVERFLOW_FRAMES  1000
#define BOARD_NESTS_FAULTS     1
#define BOARD_INTERRUPT_LEVELS 3
#ifndef BOARD_HAS_GUARD
#define BOARD_HAS_GUARD 1
#endif

extern char main_stack[STACK_SIZE], trap_stack[STACK_SIZE], guarded_stack[GUARDED_STACK_SIZE];
extern char second_stack[STACK_SIZE]; /* the second CPU's, which takes its traps too */
extern const struct unspool_stack board_stacks[4];
#define BOARD_SPACE .stacks = board_stacks, .stack_count = 4

#ifdef BOARD_CPUS
#define board_cpu()   (cpu_register() & 1)
#define board_relax() UNSPOOL_KEEP_FRAME()
#define board_sleep() __asm__ __volatile__("wfi")
#endif

/* Both kinds of frame begin with the general registers, in DWARF's order. */
UNSPOOL_INLINE uintptr_t frame_reg(const struct unspool_trap_frame *frame, unsigned number)
{
	return ((const uintptr_t *)frame)[number];
}

/* start.S */
extern const char _start[], _start_end[], trap_entry[], trap_entry_end[], task_start[];
void switch_stacks(uintptr_t *from, uintptr_t to);
void use_one_stack(void); /* from now on, traps come on the caller's stack */
/* Runs a system call in user mode, with SP and the link register as they are now. */
__attribute__((__noreturn__)) void call_from_user_mode(void);

/* board.c */
void board_trap(struct unspool_trap_frame *frame);

/* virt.c: a synchronous trap calls the handler, if there is one, and otherwise panics. */
extern void (*exception_handler)(struct unspool_trap_frame *frame);

void stop_this_cpu(const struct unspool_trap_frame *frame);
extern void (*volatile second_entry)(void);

/* scenarios/stepper.c: calls @observer before every instruction, until it is given NULL. */
typedef void step_observer(const struct unspool_trap_frame *frame);
void observe_steps(step_observer *observer);
void on_step(struct unspool_trap_frame *frame);

/* scenarios/stepping.c: the registers at a stop, which may be seen from a higher privilege. */
void regs_at_stop(struct unspool_regs *regs, const struct unspool_trap_frame *frame);
#endif

#endif
