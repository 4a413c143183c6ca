/* SPDX-License-Identifier: MIT */
/* A PC with two CPUs. */
#ifndef MACHINE_H
#define MACHINE_H

#include "pc.h"

#define BOARD_SPACE .stacks = pc_stacks, .stack_count = PC_STACK_COUNT

#define BOARD_BAD_ADDRESS 0x10
#define BOARD_CAUSE_TRAP  "invalid opcode"
#define BOARD_CAUSE_FETCH "page fault, fetch from 0x"

/* Frame pointers alone recover no other register. */
#ifdef PC_NO_CFI
#define BOARD_SAVED_REGS	UNSPOOL_REG_FP
#define BOARD_GUESSES_IN_LEAVES 1
#else
#define BOARD_SAVED_REGS UNSPOOL_REG_FP, PC_OTHER_SAVED_REGS
#endif

#define BOARD_TASK_STACK_SIZE	0x4000
#define BOARD_TEXT_UNITS	0x40000
#define BOARD_INSTRUCTION_ALIGN 1

#define BOARD_NULL_FAULTS      1
#define BOARD_NESTS_FAULTS     1
#define BOARD_HAS_GUARD	       1
#define BOARD_INTERRUPT_LEVELS 3
#define BOARD_CPUS	       PC_CPUS

#define board_relax() __builtin_ia32_pause()
#define board_sleep() __asm__ __volatile__("hlt")

/* Each CPU has selectors of its own for its task-state segments. */
UNSPOOL_INLINE unsigned board_cpu(void)
{
	uint16_t selector;

	__asm__ __volatile__("str %0" : "=r"(selector));
	return selector >= SELECTOR_TSS + 16;
}

UNSPOOL_INLINE uintptr_t board_code_address(uintptr_t address)
{
	return address;
}

#endif
