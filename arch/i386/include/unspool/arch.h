/* SPDX-License-Identifier: MIT */
/* i386: DWARF register numbers, from the System V psABI. Assembly may include this file. */
#ifndef UNSPOOL_ARCH_H
#define UNSPOOL_ARCH_H

#define UNSPOOL_ARCH_NAME "i386"
#define UNSPOOL_ADDR_SIZE 4

#define UNSPOOL_REG_EAX 0
#define UNSPOOL_REG_ECX 1
#define UNSPOOL_REG_EDX 2
#define UNSPOOL_REG_EBX 3
#define UNSPOOL_REG_ESP 4
#define UNSPOOL_REG_EBP 5
#define UNSPOOL_REG_ESI 6
#define UNSPOOL_REG_EDI 7
#define UNSPOOL_REG_EIP 8
#define UNSPOOL_REG_CS	41

#define UNSPOOL_REG_PC	   UNSPOOL_REG_EIP
#define UNSPOOL_REG_SP	   UNSPOOL_REG_ESP
#define UNSPOOL_REG_FP	   UNSPOOL_REG_EBP
#define UNSPOOL_REG_STATUS UNSPOOL_REG_CS

/* The library's assembly takes its arguments on the stack, whatever -mregparm and -mrtd say. */
#if defined(__i386__) && !defined(UNSPOOL_FOREIGN)
#define UNSPOOL_ASM_ABI __attribute__((__cdecl__, __regparm__(0)))
#endif

/* The rest is for the core: see core/base/arch.h. */
#define UNSPOOL_GENERAL_REGS	     8
#define UNSPOOL_COLUMNS		     10
#define UNSPOOL_ELF_MACHINE	     3
#define UNSPOOL_PRESERVED	     0xe8 /* ebx, ebp, esi, edi */
#define UNSPOOL_ARCH_HANDLER_COLUMNS 0x01 /* eax */
#define UNSPOOL_ARCH_FRAME_REGS	     0xa2 /* ebp, and ecx and edi while gcc realigns SP */
#define UNSPOOL_ARCH_INSN_SIZE	     15
#define UNSPOOL_ARCH_MAX_OPS	     3
#define UNSPOOL_ARCH_BIT_SCAN	     1
#define UNSPOOL_CALL_SIZE	     8
#define UNSPOOL_ARCH_DIVIDES	     1
#define UNSPOOL_ARCH_STATUS_BITS     3 /* the privilege level in cs */
#define UNSPOOL_ARCH_SHORT_TRAPS     1
#define UNSPOOL_ARCH_SWITCH_ON_STACK 1

#endif
