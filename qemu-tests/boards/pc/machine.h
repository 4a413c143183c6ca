/* SPDX-License-Identifier: MIT */
/* A PC with two CPUs. */
#ifndef MACHINE_H
#define MACHINE_H

#include "pc.h"

#define BOARD_SPACE .stacks = pc_stacks, .stack_count = PC_STACK_COUNT

#define BOARD_BAD_ADDRESS 0x10
#define BOARD_WILD_CODE	  0x5a5a5a5a5a50
#define BOARD_CAUSE_STORE "page fault, write to 0x0000000000000010"
#define BOARD_CAUSE_TRAP  "invalid opcode"
#define BOARD_CAUSE_FETCH "page fault, fetch from 0x0000"

/* Frame pointers alone recover no other register. */
#ifdef PC_NO_CFI
#define BOARD_SAVED_REGS	UNSPOOL_REG_RBP
#define BOARD_GUESSES_IN_LEAVES 1
#else
#define BOARD_SAVED_REGS                                                                     \
	UNSPOOL_REG_RBP, UNSPOOL_REG_RBX, UNSPOOL_REG_R12, UNSPOOL_REG_R13, UNSPOOL_REG_R14, \
		UNSPOOL_REG_R15
#endif

#define BOARD_TASK_STACK_SIZE	0x4000
#define BOARD_TEXT_UNITS	0x40000
#define BOARD_INSTRUCTION_ALIGN 1

#define BOARD_NULL_FAULTS      1
#define BOARD_NESTS_FAULTS     1
#define BOARD_HAS_GUARD	       1
#define BOARD_OVERFLOW_FRAMES  100000
#define BOARD_INTERRUPT_LEVELS 3
#define BOARD_CPUS	       PC_CPUS

/* Each CPU has a TSS of its own. */
#define board_relax() __builtin_ia32_pause()
#define board_sleep() __asm__ __volatile__("hlt")

UNSPOOL_INLINE unsigned board_cpu(void)
{
	uint16_t selector;

	__asm__ __volatile__("str %0" : "=r"(selector));
	return selector != SELECTOR_TSS;
}

UNSPOOL_INLINE uintptr_t board_code_address(uintptr_t address)
{
	return address;
}

#endif
