/* SPDX-License-Identifier: MIT */
/*
 * A Versatile Express with one Cortex-A9. Threads run in system mode, interrupts and system calls
 * in supervisor mode, FIQs in their own, and faults in abort mode. Assembly may include this.
 */
#ifndef MACHINE_H
#define MACHINE_H

#define STACK_SIZE 0x4000

#ifndef __ASSEMBLER__
#include <unspool/trap.h>

extern const struct unspool_stack board_stacks[5];
extern const struct unspool_stub board_stubs[1];

#ifdef HAS_ONLY_EXIDX
#define BOARD_SPACE .stacks = board_stacks, .stack_count = 5, .stubs = board_stubs, .stub_count = 1
#else
#define BOARD_SPACE .stacks = board_stacks, .stack_count = 5
#endif

#define BOARD_BAD_ADDRESS 0x10
#define BOARD_WILD_CODE	  0x5a5a5a50
#define BOARD_CAUSE_STORE "data abort, translation fault, write to 0x00000010"
#define BOARD_CAUSE_TRAP  "undefined instruction"
#define BOARD_CAUSE_FETCH "prefetch abort, translation fault, fetch from 0x"

#define BOARD_SAVED_REGS 4, 5, 6, 7, 8, 9, 10, 11

#define BOARD_TASK_STACK_SIZE	0x4000
#define BOARD_TEXT_UNITS	0x20000
#define BOARD_INSTRUCTION_ALIGN 2

#define BOARD_HAS_LIBC	       1
#define BOARD_HAS_GUARD	       1
#define BOARD_NULL_FAULTS      1
#define BOARD_NESTS_FAULTS     1
#define BOARD_OVERFLOW_FRAMES  1000
#define BOARD_INTERRUPT_LEVELS 3

UNSPOOL_INLINE uintptr_t board_code_address(uintptr_t address)
{
	return address & ~1U;
}

#define DEVICE(address) (*(volatile uint32_t *)(address))

#define GLOBAL_TIMER_COUNT   DEVICE(0x1e000200)
#define GLOBAL_TIMER_CONTROL DEVICE(0x1e000208)

/* The private timer counts at 100 MHz, and with -icount shift=10 an instruction takes 1,024 ns. */
#define TICKS_PER_INSTRUCTION 102

/* board.c */
void board_trap(struct unspool_trap_frame *frame);
void start_timer(uint32_t ticks, bool as_fiq);
void stop_timer(void);
void set_up_machine(void);

/* If set, the timer calls this, and starts again with the ticks that it returns. */
extern uint32_t (*volatile step_handler)(const struct unspool_trap_frame *frame);
extern void (*volatile next_handler)(void);

/* start.S */
void switch_stacks(uintptr_t *from, uintptr_t to);
void task_start(void);
#endif

#endif
