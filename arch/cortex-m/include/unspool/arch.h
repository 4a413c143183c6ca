/* SPDX-License-Identifier: MIT */
/* Cortex-M: register numbers, from DWARF for the Arm Architecture. Assembly may include this. */
#ifndef UNSPOOL_ARCH_H
#define UNSPOOL_ARCH_H

#define UNSPOOL_ARCH_NAME "cortex-m"
#define UNSPOOL_ADDR_SIZE 4

/* r0 to r15 are 0 to 15. */
#define UNSPOOL_REG_R0	0
#define UNSPOOL_REG_R4	4
#define UNSPOOL_REG_R7	7
#define UNSPOOL_REG_R11 11
#define UNSPOOL_REG_R12 12
#define UNSPOOL_REG_SP	13
#define UNSPOOL_REG_LR	14
#define UNSPOOL_REG_PC	15

/* These have no numbers of their own, so they take those of SPSR and R13_USR. */
#define UNSPOOL_REG_XPSR 128
#define UNSPOOL_REG_PSP	 149

#define UNSPOOL_REG_FP	   UNSPOOL_REG_R7
#define UNSPOOL_REG_STATUS UNSPOOL_REG_XPSR

/* The rest is for the core: see core/base/arch.h. */
#define UNSPOOL_GENERAL_REGS	     15
#define UNSPOOL_COLUMNS		     18
#define UNSPOOL_ELF_MACHINE	     40
#define UNSPOOL_PRESERVED	     0x8ff0 /* r4-r11, PSP */
#define UNSPOOL_GLOBAL		     0x8000 /* PSP */
#define UNSPOOL_ARCH_BOUNDARIES	     1
#define UNSPOOL_ARCH_EHABI	     1
#define UNSPOOL_ARCH_FLOATING_RECORD 1
#define UNSPOOL_ARCH_SELF_CHECK	     1
#define UNSPOOL_ARCH_FUNCTION_RANGE  HAS_CODE_CHECKS
#define UNSPOOL_ARCH_STATUS_RUNS     0x01000000 /* xPSR.T */
#define UNSPOOL_ARCH_STATUS_BITS     0x01000200 /* that, and the padding */
#define UNSPOOL_ARCH_FAULT_ENTRY     1
#define UNSPOOL_ARCH_LOSES_PC	     1
#define UNSPOOL_ARCH_USUALLY_SMP     0
#define UNSPOOL_ARCH_TRAP_STACK	     32
#define UNSPOOL_ARCH_READS_CALLERS   1
#define UNSPOOL_ARCH_LITERALS	     1
#define UNSPOOL_ARCH_PREDICATES	     1
#define UNSPOOL_ARCH_MAX_OPS	     18	    /* ldm */
#define UNSPOOL_ARCH_FRAME_REGS	     0x0880 /* r7, r11 */
#define UNSPOOL_ARCH_FALSE_EPILOGUES 1
#if defined(__ARM_ARCH_ISA_THUMB) && __ARM_ARCH_ISA_THUMB >= 2
#define UNSPOOL_ARCH_BIT_SCAN 1
#endif
#ifdef __ARM_FEATURE_IDIV
#define UNSPOOL_ARCH_DIVIDES 1
#endif
#if defined(__arm__) && !defined(UNSPOOL_FOREIGN)
#define UNSPOOL_ARCH_PRIVILEGES (__ARM_ARCH >= 8)
#if !defined(__PIC__) && !defined(__ARM_ROPI)
#define UNSPOOL_ARCH_MAY_MOVE 0
#endif
#if __ARM_ARCH_ISA_THUMB >= 2 && !defined(__ARM_ARCH_7M__)
#define UNSPOOL_ARCH_CLEANS_CACHE 1
#endif
#endif

#endif
