/* SPDX-License-Identifier: MIT */
/*
 * Registers from AArch64 exception frames and task switches. For a frame in another order, see
 * struct unspool_layout.
 *
 * A struct unspool_cause holds ESR in @code, FAR in @address, and in @detail the number of the
 * entry in the vector table, which may be left zero for any synchronous exception.
 */
#ifndef UNSPOOL_TRAP_H
#define UNSPOOL_TRAP_H

#include <unspool/unspool.h>

/*
 * What UNSPOOL_VECTORS saves. Its handler may change @x, @pc and @spsr. At EL2, @spsr also has
 * UNSPOOL_SPSR_LOWER_LEVEL if the exception came from a lower level.
 */
struct unspool_trap_frame {
	unspool_addr x[31];
	unspool_addr sp; /* the one that the interrupted code was using */
	unspool_addr pc, spsr, esr, far;
	unspool_addr vector; /* 0 to 15 */
	unspool_addr padding;
};

/* What a function that switches tasks saves, in the order of Linux. */
struct unspool_switch_frame {
	unspool_addr x19_to_x29[11], sp, lr;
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

/* A struct unspool_stub for UNSPOOL_VECTORS, which an image with no tables needs. */
UNSPOOL_EXTERN const struct unspool_layout unspool_trap_layout;
/* clang-format off */
#define UNSPOOL_ENTRY_STUB(start, end) \
	{ UNSPOOL_RANGE(start, end), &unspool_trap_layout, UNSPOOL_REG_FP, -1, NULL }
/* clang-format on */
#endif

#endif
