/* SPDX-License-Identifier: MIT */
/*
 * Exceptions and task switches of Cortex-A and Cortex-R. For a frame in another order, see struct
 * unspool_layout.
 *
 * A struct unspool_cause holds:
 *
 *	code	the UNSPOOL_VECTOR_ number
 *	detail	DFSR or IFSR, after an abort
 *	address	DFAR or IFAR, the same
 */
#ifndef UNSPOOL_TRAP_H
#define UNSPOOL_TRAP_H

#include <unspool/unspool.h>

/* What UNSPOOL_TRAP_STUB saves. Its handler may change r0 to r7, @pc and @cpsr. */
struct unspool_trap_frame {
	uint32_t vector;
	uint32_t own_r12, own_lr; /* of the mode that the handler runs in */
	uint32_t r[13], sp, lr;	  /* of the interrupted mode */
	uint32_t pc;		  /* the instruction that faulted, or else the next to run */
	uint32_t cpsr;
};

/* What "push {r4-r11, lr}" leaves at a sleeping task's SP. */
struct unspool_switch_frame {
	uint32_t r4_to_r11[8], lr;
};

#ifndef UNSPOOL_FOREIGN
UNSPOOL_API void unspool_regs_from_trap(struct unspool_regs *regs,
					const struct unspool_trap_frame *frame);

/* Reads the fault status registers, so call it before anything else can abort. */
UNSPOOL_API void unspool_cause_from_trap(struct unspool_cause *cause, unspool_addr vector);

/* A whole handler, which reports the trap and halts. */
UNSPOOL_API __attribute__((__noreturn__)) void unspool_panic_trap(struct unspool_trap_frame *frame);

/* @sp is a task's saved SP, and may be wild. False if the frame is not in @space. */
UNSPOOL_API bool unspool_regs_from_switch(struct unspool_regs *regs,
					  const struct unspool_space *space, unspool_addr sp);

/* A struct unspool_stub for UNSPOOL_TRAP_STUBs, which .ARM.exidx cannot describe. */
UNSPOOL_EXTERN const struct unspool_layout unspool_trap_layout;
/* clang-format off */
#define UNSPOOL_ENTRY_STUB(start, end) \
	{ UNSPOOL_RANGE(start, end), &unspool_trap_layout, UNSPOOL_REG_R4, 0, NULL }
/* clang-format on */
#endif

#endif
