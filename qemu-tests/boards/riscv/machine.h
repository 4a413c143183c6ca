/* SPDX-License-Identifier: MIT */
/*
 * QEMU's virt machine, RV32 or RV64. The kernel runs in machine mode, or with BOARD_SUPERVISOR in
 * supervisor mode. Machine mode then does nothing but step it, entry stubs included.
 */
#ifndef MACHINE_H
#define MACHINE_H

#ifndef BOARD_SUPERVISOR
#define BOARD_SUPERVISOR 0
#endif
#if BOARD_SUPERVISOR
#define MODE	    s
#define MODE_NAME   "s"
#define MODE_NUMBER 1
#else
#define MODE	    m
#define MODE_NAME   "m"
#define MODE_NUMBER 3
#endif

#define CLINT	   0x2000000
#define GUARD_SIZE 0x1000

/* The upper word of a time that no test reaches. QEMU overflows on a much later one. */
#define NEVER_HIGH 0x100

#include "virt.h"

#ifndef __ASSEMBLER__
#define BOARD_CAUSE_STORE	"access fault, write to 0x00000"
#define BOARD_CAUSE_FETCH	"access fault, fetch from 0x00"
#define BOARD_SAVED_REGS	8, 9, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27
#define BOARD_INSTRUCTION_ALIGN 2
#define BOARD_CPUS_BY_NAME	1
#define BOARD_HAS_LIBC		1

#ifdef __clang__
#define BOARD_CAUSE_TRAP "illegal instruction"
#else
#define BOARD_CAUSE_TRAP "breakpoint"
#endif

/* For the scenarios in virt/. */
#define HAS_MONITOR	    BOARD_SUPERVISOR
#define KERNEL_STATUS	    0x100 /* SPP */
#define FIRST_REG	    1
#define READS_EPILOGUES	    1 /* so a frame record is sure even when interrupted */
#define CAUSE_SYSTEM_CALL   "ecall from user mode"
#define is_trap_return(pc)  ((pc) + 4 == (uintptr_t)trap_entry_end)
#define NEW_TASK(pc, entry) .ra = (pc), .s[1] = (entry)

UNSPOOL_INLINE uintptr_t cpu_register(void)
{
	uintptr_t value;

	__asm__ __volatile__("csrr %0, mhartid" : "=r"(value));
	return value;
}

UNSPOOL_INLINE uintptr_t board_code_address(uintptr_t address)
{
	return address;
}

/* A device's register. */
#define DEVICE(type, address)                                               \
	(*(volatile type *)(address)) /* NOLINT(bugprone-macro-parentheses) \
				       */

#define UART_DATA	 DEVICE(uint8_t, 0x10000000)
#define CLINT_MSIP(hart) DEVICE(uint32_t, CLINT + 4 * (hart))
#define CLINT_MTIMECMP	 (&DEVICE(uint32_t, 0x2004000))
#define CLINT_MTIME	 DEVICE(uintptr_t, 0x200bff8)

/* mtime runs at 10 MHz, and with -icount shift=10 an instruction takes 1024 ns. */
#define TICKS_PER_INSTRUCTION 10
#define NEVER		      ((uint64_t)NEVER_HIGH << 32)

#define CAUSE_INTERRUPT ((uintptr_t)1 << (__riscv_xlen - 1))
#define CAUSE_SOFTWARE	(CAUSE_INTERRUPT | MODE_NUMBER)
#define CAUSE_TIMER	(CAUSE_INTERRUPT | (4 + MODE_NUMBER))

/* @op is w, s or c, to write the CSR or set or clear bits. */
#define CSR(op, name, value) \
	__asm__ __volatile__("csr" #op " " name ", %0" : : "r"((uintptr_t)(value)) : "memory")
#endif

#endif
