/* SPDX-License-Identifier: MIT */
/*
 * i386 traps and task switches, for a kernel in ring 0 with flat segments. For a frame in another
 * order, see struct unspool_layout.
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

/*
 * What the processor pushes, above any error code. The last two exist only after a change of
 * privilege; otherwise the interrupted stack begins in their place. So never pass a copy.
 */
struct unspool_hardware_frame {
	uint32_t eip, cs, eflags, esp, ss;
};

/* What UNSPOOL_TRAP_ENTER and UNSPOOL_SAVE_TRAP_FRAME of <unspool/cfi.h> build, with pusha. */
struct unspool_trap_frame {
	uint32_t edi, esi, ebp, unused, ebx, edx, ecx, eax;
	uint32_t vector, error_code;
	struct unspool_hardware_frame hardware;
};

/* What a call and UNSPOOL_SAVE_SWITCH_FRAME leave at a sleeping task's SP. */
struct unspool_switch_frame {
	uint32_t edi, esi, ebx, ebp, eip;
};

/* Intel SDM volume 3, "32-Bit Task-State Segment". */
struct unspool_tss {
	uint32_t link, esp0, ss0, esp1, ss1, esp2, ss2, cr3, eip, eflags;
	uint32_t eax, ecx, edx, ebx, esp, ebp, esi, edi;
	uint32_t es, cs, ss, ds, fs, gs, ldt;
	uint16_t trap, io_map;
};

/* clang-format off */

/* For a layout: the hardware frame, @offset bytes into yours. Its size is that plus this one. */
#define UNSPOOL_HARDWARE_SLOTS(offset) \
	{ UNSPOOL_REG_EIP, (offset) }, { UNSPOOL_REG_CS, (offset) + 4 }
#define UNSPOOL_HARDWARE_SIZE 12

/* clang-format on */

#ifndef UNSPOOL_FOREIGN

UNSPOOL_API void unspool_regs_from_trap(struct unspool_regs *regs,
					const struct unspool_trap_frame *frame);

/* Only eip, esp and cs. A function that finds its frame by ebp needs that as well. */
UNSPOOL_API void unspool_regs_from_hardware(struct unspool_regs *regs,
					    const struct unspool_hardware_frame *frame);

/* The task that the processor last left through @tss, as it does at a task gate. */
UNSPOOL_API void unspool_regs_from_tss(struct unspool_regs *regs, const struct unspool_tss *tss);

/* In the body of an __attribute__((interrupt)) function: eip, esp, cs and the interrupted ebp. */
UNSPOOL_INLINE void unspool_regs_from_handler(struct unspool_regs *regs,
					      const struct unspool_hardware_frame *frame)
{
	unspool_regs_from_hardware(regs, frame);
	unspool_regs_set(regs, UNSPOOL_REG_EBP, *(const unspool_addr *)__builtin_frame_address(0));
}

typedef void unspool_trap_handler(struct unspool_hardware_frame *frame, unspool_addr error_code);

UNSPOOL_EXTERN __attribute__((__cdecl__, __regparm__(3))) void
unspool_call_from_trap(struct unspool_hardware_frame *frame, unspool_addr ebp,
		       unspool_trap_handler *handler, unspool_addr error_code);

/* In such a function too: calls @handler, so that traces from inside it cross the trap. */
UNSPOOL_INLINE void unspool_call_from_handler(struct unspool_hardware_frame *frame,
					      unspool_addr error_code,
					      unspool_trap_handler *handler)
{
	unspool_call_from_trap(frame, *(const unspool_addr *)__builtin_frame_address(0), handler,
			       error_code);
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

/* The eip of the TSS behind a task gate for vector 8. It reports on the task that faulted. */
UNSPOOL_API __attribute__((__noreturn__)) void unspool_panic_double_fault(void);

#endif

#endif
