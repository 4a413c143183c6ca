/* SPDX-License-Identifier: MIT */
/* RISC-V: DWARF register numbers, from the ELF psABI. Assembly may include this file. */
#ifndef UNSPOOL_ARCH_H
#define UNSPOOL_ARCH_H

/* A build for a foreign target has to define this, as 32 or 64. */
#ifndef UNSPOOL_RISCV_XLEN
#define UNSPOOL_RISCV_XLEN __riscv_xlen
#endif

#if UNSPOOL_RISCV_XLEN == 64
#define UNSPOOL_ARCH_NAME "riscv64"
#define UNSPOOL_ADDR_SIZE 8
#elif UNSPOOL_RISCV_XLEN == 32
#define UNSPOOL_ARCH_NAME "riscv32"
#define UNSPOOL_ADDR_SIZE 4
#else
#error "UNSPOOL_RISCV_XLEN must be 32 or 64"
#endif

/* x0 to x31 are 0 to 31. */
#define UNSPOOL_REG_RA 1
#define UNSPOOL_REG_SP 2
#define UNSPOOL_REG_GP 3
#define UNSPOOL_REG_TP 4
#define UNSPOOL_REG_T0 5
#define UNSPOOL_REG_T1 6
#define UNSPOOL_REG_S0 8
#define UNSPOOL_REG_S1 9
#define UNSPOOL_REG_A0 10
#define UNSPOOL_REG_S2 18
#define UNSPOOL_REG_T3 28

/* A CSR is 4096 plus its number. */
#define UNSPOOL_REG_SSCRATCH 0x1140
#define UNSPOOL_REG_SEPC     0x1141
#define UNSPOOL_REG_MSCRATCH 0x1340
#define UNSPOOL_REG_MEPC     0x1341
#define UNSPOOL_REG_VLENB    0x1c22

#define UNSPOOL_REG_PC	   64 /* the psABI's alternate frame return column */
#define UNSPOOL_REG_FP	   UNSPOOL_REG_S0
#define UNSPOOL_REG_LR	   UNSPOOL_REG_RA
#define UNSPOOL_REG_STATUS 0x1300 /* mstatus, or sstatus, which is part of it */

/* The rest is for the core: see core/base/arch.h. */
#define UNSPOOL_GENERAL_REGS	     32
#define UNSPOOL_COLUMNS		     34
#define UNSPOOL_ELF_MACHINE	     243
#define UNSPOOL_PRESERVED	     0x0ffc0318 /* gp, tp, s0-s11 */
#define UNSPOOL_GLOBAL		     0x00000018 /* gp, tp */
#define UNSPOOL_ARCH_FAST	     (UNSPOOL_RISCV_XLEN == 64)
#define UNSPOOL_ARCH_FUNCTION_RANGE  1
#define UNSPOOL_ARCH_VECTOR_LENGTH   UNSPOOL_REG_VLENB
#define UNSPOOL_ARCH_FALSE_EPILOGUES 1
#define UNSPOOL_ARCH_SECOND_LINK     UNSPOOL_REG_T0
#define UNSPOOL_ARCH_MAX_OPS	     15	    /* cm.popretz */
#define UNSPOOL_ARCH_STATUS_BITS     0x1900 /* MPP and SPP */

/* t1, and a0, which a C++ throw overwrites in its slot. */
#define UNSPOOL_ARCH_HANDLER_COLUMNS 0x440

#if defined(__riscv) && !defined(__riscv_mul) && !defined(__riscv_zmmul)
#define UNSPOOL_ARCH_NO_MULTIPLY 1
#endif

#if defined(__riscv_div) || !defined(__riscv)
#define UNSPOOL_ARCH_DIVIDES 1
#endif
#ifdef __riscv_32e
#define UNSPOOL_CAPTURED (UNSPOOL_PRESERVED & 0xffff)
#endif

/* No register tells a hart its privilege mode, but the way that its image leaves a trap does. */
#define UNSPOOL_PROBED_WORDS(X) X(MRET, 0x30200073) X(SRET, 0x10200073)

#endif
