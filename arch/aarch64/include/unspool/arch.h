/* SPDX-License-Identifier: MIT */
/* AArch64: DWARF register numbers, from Arm's aadwarf64. Assembly may include this file. */
#ifndef UNSPOOL_ARCH_H
#define UNSPOOL_ARCH_H

#define UNSPOOL_ARCH_NAME "aarch64"
#define UNSPOOL_ADDR_SIZE 8

/* x0 to x30 are 0 to 30. */
#define UNSPOOL_REG_FP	29
#define UNSPOOL_REG_LR	30
#define UNSPOOL_REG_SP	31
#define UNSPOOL_REG_PC	32
#define UNSPOOL_REG_ELR 33

/* SPSR. The ABI has no number for it, so this is the first after those that it assigns. */
#define UNSPOOL_REG_STATUS 128

/* A reserved bit of that status, set where the exception came from a lower level. */
#define UNSPOOL_SPSR_LOWER_LEVEL 0x8000000000000000

/* The rest is for the core: see core/base/arch.h. */
#define UNSPOOL_GENERAL_REGS	     32
#define UNSPOOL_COLUMNS		     34
#define UNSPOOL_ELF_MACHINE	     183
#define UNSPOOL_PRESERVED	     0x3ff80000 /* x19-x29 */
#define UNSPOOL_ARCH_STATUS_SAME_SP  1		/* SPSR.M[0] */
#define UNSPOOL_ARCH_BIT_SCAN	     1
#define UNSPOOL_ARCH_FAST	     1
#define UNSPOOL_ARCH_FLOATING_RECORD 1
#define UNSPOOL_ARCH_FUNCTION_RANGE  1
#define UNSPOOL_ARCH_VECTOR_LENGTH   46 /* VG */
#define UNSPOOL_ARCH_DIVIDES	     1
#define UNSPOOL_ARCH_RETURN_ON_TOP   0
#define UNSPOOL_ARCH_HANDLER_COLUMNS 1 /* x0, which a C++ throw overwrites in its slot */
#define UNSPOOL_ARCH_STATUS_BITS     (UNSPOOL_SPSR_LOWER_LEVEL | 0x1f)

/* An image that returns from exceptions is privileged. */
#define UNSPOOL_PROBED_WORDS(X) X(ERET, 0xd69f03e0)

#endif
