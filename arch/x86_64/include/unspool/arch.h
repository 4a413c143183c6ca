/* SPDX-License-Identifier: MIT */
/* x86_64: DWARF register numbers, from the System V psABI. Assembly may include this file. */
#ifndef UNSPOOL_ARCH_H
#define UNSPOOL_ARCH_H

#define UNSPOOL_ARCH_NAME "x86_64"
#define UNSPOOL_ADDR_SIZE 8

#define UNSPOOL_REG_RAX 0
#define UNSPOOL_REG_RDX 1
#define UNSPOOL_REG_RCX 2
#define UNSPOOL_REG_RBX 3
#define UNSPOOL_REG_RSI 4
#define UNSPOOL_REG_RDI 5
#define UNSPOOL_REG_RBP 6
#define UNSPOOL_REG_RSP 7
#define UNSPOOL_REG_R8	8
#define UNSPOOL_REG_R9	9
#define UNSPOOL_REG_R10 10
#define UNSPOOL_REG_R11 11
#define UNSPOOL_REG_R12 12
#define UNSPOOL_REG_R13 13
#define UNSPOOL_REG_R14 14
#define UNSPOOL_REG_R15 15
#define UNSPOOL_REG_RIP 16
#define UNSPOOL_REG_CS	51

#define UNSPOOL_REG_PC	   UNSPOOL_REG_RIP
#define UNSPOOL_REG_SP	   UNSPOOL_REG_RSP
#define UNSPOOL_REG_FP	   UNSPOOL_REG_RBP
#define UNSPOOL_REG_STATUS UNSPOOL_REG_CS

/* The rest is for the core: see core/base/arch.h. */
#define UNSPOOL_GENERAL_REGS	     16
#define UNSPOOL_COLUMNS		     18
#define UNSPOOL_ELF_MACHINE	     62
#define UNSPOOL_PRESERVED	     0xf048 /* rbx, rbp, r12-r15 */
#define UNSPOOL_ARCH_HANDLER_COLUMNS 0x801  /* r11, and rax, whose slot a C++ throw overwrites */
#define UNSPOOL_ARCH_FRAME_REGS	     0x2440 /* rbp, and r10 and r13 while gcc realigns SP */
#define UNSPOOL_ARCH_INSN_SIZE	     15
#define UNSPOOL_ARCH_MAX_OPS	     3
#define UNSPOOL_ARCH_BIT_SCAN	     1
#define UNSPOOL_ARCH_FAST	     1
#define UNSPOOL_CALL_SIZE	     8
#define UNSPOOL_ARCH_DIVIDES	     1
#define UNSPOOL_ARCH_STATUS_BITS     3 /* the privilege level in cs */
#define UNSPOOL_ARCH_SWITCH_ON_STACK 1

#endif
