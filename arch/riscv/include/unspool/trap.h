/* SPDX-License-Identifier: MIT */
/*
 * Registers from RISC-V trap frames and task switches. For a frame in another order, see
 * struct unspool_layout.
 *
 * A struct unspool_cause holds mcause or scause in @code, and mtval or stval in @address.
 */
#ifndef UNSPOOL_TRAP_H
#define UNSPOOL_TRAP_H

#include <unspool/unspool.h>

/* What UNSPOOL_TRAP_ENTRY saves. Its handler may change the registers, @pc and @status. */
struct unspool_trap_frame {
	unspool_addr x[32]; /* x[0] is not written */
	unspool_addr pc, status, cause, tval;
};

/* What a function that switches tasks saves, in the order of Linux and xv6. */
struct unspool_switch_frame {
	unspool_addr ra, sp, s[12];
};

#ifndef UNSPOOL_FOREIGN
UNSPOOL_API void unspool_regs_from_trap(struct unspool_regs *regs,
					const struct unspool_trap_frame *frame);
UNSPOOL_API void unspool_cause_from_trap(struct unspool_cause *cause,
					 const struct unspool_trap_frame *frame);

/* A whole handler, which reports the trap and halts. */
UNSPOOL_API __attribute__((__noreturn__)) void unspool_panic_trap(struct unspool_trap_frame *frame);

/* The trace begins in the function that called the switch. */
UNSPOOL_API void unspool_regs_from_switch(struct unspool_regs *regs,
					  const struct unspool_switch_frame *frame);

/* A struct unspool_stub for UNSPOOL_TRAP_ENTRY, which an image with no tables needs. */
UNSPOOL_EXTERN const struct unspool_layout unspool_trap_layout;
/* clang-format off */
#define UNSPOOL_ENTRY_STUB(start, end) \
	{ UNSPOOL_RANGE(start, end), &unspool_trap_layout, UNSPOOL_REG_FP, -1, NULL }
/* clang-format on */
#endif

#endif
