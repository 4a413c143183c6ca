/* SPDX-License-Identifier: MIT */
/*
 * x86_64 traps and task switches. For a frame in another order, see struct unspool_layout.
 *
 * A struct unspool_cause holds:
 *
 *	code	the vector
 *	detail	the error code
 *	address	CR2, after a page fault or a double fault
 */
#ifndef UNSPOOL_TRAP_H
#define UNSPOOL_TRAP_H

#include <unspool/unspool.h>

#define UNSPOOL_VECTOR_DOUBLE_FAULT 8
#define UNSPOOL_VECTOR_PAGE_FAULT   14

/* What the processor pushes, above any error code: Intel SDM volume 3, "64-Bit Mode Stack Frame".
 */
struct unspool_hardware_frame {
	uint64_t rip, cs, rflags, rsp, ss;
};

/* What UNSPOOL_TRAP_ENTER and UNSPOOL_SAVE_TRAP_FRAME of <unspool/cfi.h> build. */
struct unspool_trap_frame {
	uint64_t r15, r14, r13, r12, r11, r10, r9, r8;
	uint64_t rbp, rdi, rsi, rbx, rcx, rdx, rax;
	uint64_t vector, error_code;
	struct unspool_hardware_frame hardware;
};

/* What a call and UNSPOOL_SAVE_SWITCH_FRAME leave at a sleeping task's SP. */
struct unspool_switch_frame {
	uint64_t r15, r14, r13, r12, rbx, rbp, rip;
};

/* clang-format off */

/* For a layout: the hardware frame, @offset bytes from the start of yours. */
#define UNSPOOL_HARDWARE_SLOTS(offset) \
	{ UNSPOOL_REG_RIP, (offset) }, { UNSPOOL_REG_CS, (offset) + 8 }, \
	{ UNSPOOL_REG_RSP, (offset) + 24 }

/* clang-format on */

#ifndef UNSPOOL_FOREIGN

UNSPOOL_API void unspool_regs_from_trap(struct unspool_regs *regs,
					const struct unspool_trap_frame *frame);

/* Only rip, rsp and cs. A function that finds its frame by rbp needs that as well. */
UNSPOOL_API void unspool_regs_from_hardware(struct unspool_regs *regs,
					    const struct unspool_hardware_frame *frame);

/* In the body of an __attribute__((interrupt)) function: those, and the interrupted rbp. */
UNSPOOL_INLINE void unspool_regs_from_handler(struct unspool_regs *regs,
					      const struct unspool_hardware_frame *frame)
{
	unspool_regs_from_hardware(regs, frame);
	unspool_regs_set(regs, UNSPOOL_REG_RBP, *(const unspool_addr *)__builtin_frame_address(0));
}

typedef void unspool_trap_handler(struct unspool_hardware_frame *frame, unspool_addr error_code);

UNSPOOL_EXTERN void unspool_call_from_trap(struct unspool_hardware_frame *frame,
					   unspool_addr error_code, unspool_trap_handler *handler,
					   unspool_addr rbp);

/* In such a function too: calls @handler, so that traces from inside it cross the trap. */
UNSPOOL_INLINE void unspool_call_from_handler(struct unspool_hardware_frame *frame,
					      unspool_addr error_code,
					      unspool_trap_handler *handler)
{
	unspool_call_from_trap(frame, error_code, handler,
			       *(const unspool_addr *)__builtin_frame_address(0));
}

/* @sp is a task's saved SP, and may be wild. False if the frame is not in @space. */
UNSPOOL_API bool unspool_regs_from_switch(struct unspool_regs *regs,
					  const struct unspool_space *space, unspool_addr sp);

/* Reads CR2 if the vector sets it, so call it in ring 0 before anything else can fault. */
UNSPOOL_API void unspool_cause_from_trap(struct unspool_cause *cause, unspool_addr vector,
					 unspool_addr error_code);

/* A whole fault handler: unspool_panic_at(), with the frame's registers and cause. */
UNSPOOL_API __attribute__((__noreturn__)) void
unspool_panic_trap(const struct unspool_trap_frame *frame);

#endif

#endif
