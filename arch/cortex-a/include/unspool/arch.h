/* SPDX-License-Identifier: MIT */
/*
 * Cortex-A and Cortex-R in 32-bit state: register numbers, from DWARF for the Arm Architecture.
 * Assembly may include this.
 */
#ifndef UNSPOOL_ARCH_H
#define UNSPOOL_ARCH_H

#define UNSPOOL_ARCH_NAME "cortex-a"
#define UNSPOOL_ADDR_SIZE 4

/* r0 to r15 are 0 to 15. SP and LR are those of the frame's own mode. */
#define UNSPOOL_REG_R0	0
#define UNSPOOL_REG_R4	4
#define UNSPOOL_REG_R7	7
#define UNSPOOL_REG_R11 11
#define UNSPOOL_REG_R12 12
#define UNSPOOL_REG_SP	13
#define UNSPOOL_REG_LR	14
#define UNSPOOL_REG_PC	15

/* It has no number of its own, so it takes that of SPSR. */
#define UNSPOOL_REG_CPSR 128

/* No walk tracks this one. A rule names it where a frame is out of reach in another mode. */
#define UNSPOOL_REG_BANKED_LR 150

#define UNSPOOL_REG_FP	   UNSPOOL_REG_R11
#define UNSPOOL_REG_STATUS UNSPOOL_REG_CPSR

#define UNSPOOL_CPSR_MODE  0x1f
#define UNSPOOL_CPSR_THUMB 0x20

#define UNSPOOL_MODE_USR 0x10
#define UNSPOOL_MODE_FIQ 0x11
#define UNSPOOL_MODE_IRQ 0x12
#define UNSPOOL_MODE_SVC 0x13
#define UNSPOOL_MODE_ABT 0x17
#define UNSPOOL_MODE_UND 0x1b
#define UNSPOOL_MODE_SYS 0x1f

/* The entries of the vector table. */
#define UNSPOOL_VECTOR_UNDEFINED      1
#define UNSPOOL_VECTOR_SVC	      2
#define UNSPOOL_VECTOR_PREFETCH_ABORT 3
#define UNSPOOL_VECTOR_DATA_ABORT     4
#define UNSPOOL_VECTOR_IRQ	      6
#define UNSPOOL_VECTOR_FIQ	      7

/* The rest is for the core: see core/base/arch.h. */
#define UNSPOOL_GENERAL_REGS	     15
#define UNSPOOL_COLUMNS		     17
#define UNSPOOL_ELF_MACHINE	     40
#define UNSPOOL_ARCH_PROFILE	     'A'
#define UNSPOOL_PRESERVED	     0x0ff0 /* r4-r11 */
#define UNSPOOL_ARCH_HANDLER_COLUMNS 0x1000 /* r12 */
#define UNSPOOL_CALL_SIZE	     8
#define UNSPOOL_ARCH_EHABI	     1
#define UNSPOOL_ARCH_FUNCTION_RANGE  HAS_CODE_CHECKS
#define UNSPOOL_ARCH_STATUS_BITS     (UNSPOOL_CPSR_MODE | UNSPOOL_CPSR_THUMB)
#define UNSPOOL_ARCH_STATUS_THUMB    UNSPOOL_CPSR_THUMB
#define UNSPOOL_ARCH_LITERALS	     1
#define UNSPOOL_ARCH_PREDICATES	     1
#define UNSPOOL_ARCH_MAX_OPS	     19	    /* stm */
#define UNSPOOL_ARCH_FRAME_REGS	     0x0880 /* r7, r11 */
#define UNSPOOL_ARCH_FALSE_EPILOGUES 1
#define UNSPOOL_ARCH_BIT_SCAN	     1
#define UNSPOOL_ARCH_CLEANS_CACHE    1
#define UNSPOOL_ARCH_SWITCH_ON_STACK 1
#ifdef __ARM_FEATURE_IDIV
#define UNSPOOL_ARCH_DIVIDES 1
#endif

#endif
