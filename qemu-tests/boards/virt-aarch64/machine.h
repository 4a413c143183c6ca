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

/* The image is mapped a second time, out of a branch's reach. link.ld knows this too. */
#define FAR_OFFSET 0x10000000

/* Fewer than 48, so that a signature has bits where a guess would not look for them. */
#define ADDRESS_BITS 39

#include "virt.h"

#ifndef __ASSEMBLER__
#define BOARD_CAUSE_STORE	"data abort, translation fault at level 2, write to 0x0000000000000010"
#define BOARD_CAUSE_TRAP	"breakpoint 0x"
#define BOARD_CAUSE_FETCH	"instruction abort, translation fault at level 2, fetch from 0x00"
#define BOARD_SAVED_REGS	19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29
#define BOARD_INSTRUCTION_ALIGN 4

/* For the scenarios in virt/. */
#define HAS_MONITOR	    (BOARD_LEVEL == 1)
#define KERNEL_STATUS	    SPSR_EL1H
#define FIRST_REG	    0
#define READS_EPILOGUES	    0
#define CAUSE_SYSTEM_CALL   "supervisor call 0x7"
#define is_trap_return(pc)  (*(const uint32_t *)(pc) == 0xd69f03e0) /* eret */
#define NEW_TASK(pc, entry) .lr = (pc), .x19_to_x29[1] = (entry)

#define SPSR_EL1H 5

#define DEVICE(address) (*(volatile uint32_t *)(address))
#define UART_DATA	DEVICE(0x09000000)

UNSPOOL_INLINE uintptr_t cpu_register(void)
{
	uintptr_t value;

	__asm__ __volatile__("mrs %0, mpidr_el1" : "=r"(value));
	return value;
}

UNSPOOL_INLINE uintptr_t board_code_address(uintptr_t address)
{
	return address & (((uintptr_t)1 << ADDRESS_BITS) - 1);
}

#define SET_REGISTER(name, value) \
	__asm__ __volatile__("msr " name ", %0; isb" : : "r"((uintptr_t)(value)) : "memory")

#define ESR_CLASS(esr)	   ((esr) >> 26 & 0x3f)
#define CLASS_SVC	   0x15
#define ESR_START_STEPPING 0x5a000000 /* hvc #0 */
#define CLASS_STEP	   0x33

void enable_interrupts(void);
void step_keeping_vectors(struct unspool_trap_frame *frame);
#endif

#endif
