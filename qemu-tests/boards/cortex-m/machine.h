/* SPDX-License-Identifier: MIT */
/* Any Cortex-M. The first thread and all handlers run on MSP, and tasks on PSP. */
#ifndef MACHINE_H
#define MACHINE_H

#include <unspool/trap.h>

#define IS_MAINLINE (__ARM_ARCH_ISA_THUMB >= 2)

extern const struct unspool_stack board_stacks[1];

#define BOARD_SPACE .stacks = board_stacks, .stack_count = 1

#define BOARD_BAD_ADDRESS 0xcf000010
#define BOARD_WILD_CODE	  0xc5a5a5a1

#if IS_MAINLINE
#define BOARD_CAUSE_STORE "Fault, bus error at 0xcf000010"
#define BOARD_CAUSE_TRAP  "Fault, undefined instruction"
#define BOARD_CAUSE_FETCH "MemManage, execution forbidden"
#else
#define BOARD_CAUSE_STORE "HardFault"
#define BOARD_CAUSE_TRAP  "HardFault"
#define BOARD_CAUSE_FETCH "HardFault"
#endif

#define BOARD_SAVED_REGS 4, 5, 6, 7, 8, 9, 10, 11

#define BOARD_TASK_STACK_SIZE	0x600
#define BOARD_TEXT_UNITS	(IS_MAINLINE ? 0x10000 : 0x8000)
#define BOARD_INSTRUCTION_ALIGN 2

#define BOARD_HAS_LIBC	       1
#define BOARD_HAS_TAIL_CALLS   IS_MAINLINE
#define BOARD_INTERRUPT_LEVELS 3

UNSPOOL_INLINE uintptr_t board_code_address(uintptr_t address)
{
	return address >= 0xfeffff00 ? 0 : address & ~1U;
}

#endif
