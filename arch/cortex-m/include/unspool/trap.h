/* SPDX-License-Identifier: MIT */
/*
 * Cortex-M exceptions. Point the fault vectors at unspool_fault_entry, and the rest is done.
 *
 * A struct unspool_cause holds:
 *
 *	code	the exception number, from IPSR
 *	detail	CFSR
 *	address	MMFAR, BFAR or SFAR, whichever is marked valid first
 *	extra	HFSR, with SFSR in the bits from UNSPOOL_SFSR_SHIFT
 */
#ifndef UNSPOOL_TRAP_H
#define UNSPOOL_TRAP_H

#include <unspool/unspool.h>

#define UNSPOOL_SFSR_SHIFT 8

/* Stands for a PC that the processor failed to stack. Zero would not do, as flash may be there. */
#define UNSPOOL_PC_UNKNOWN 0xffffffffU

/* What a handler finds at its first instruction, or what a task switch saves. */
struct unspool_exception {
	uint32_t r4_r11[8];
	uint32_t msp, psp; /* EXC_RETURN says which of them points to the frame */
	uint32_t exc_return;
};

/*
 * Sets @regs to those of the interrupted code. If its frame cannot be read, returns false and
 * gives UNSPOOL_PC_UNKNOWN, marked unsure. With a NULL @space, the caller vouches for the frame.
 */
UNSPOOL_API bool unspool_regs_from_exception(struct unspool_regs *regs,
					     const struct unspool_space *space,
					     const struct unspool_exception *exception);

#ifndef UNSPOOL_FOREIGN
/* A handler for any exception: it moves to a stack of its own, and panics. Never call it. */
UNSPOOL_EXTERN void unspool_fault_entry(void);

/* At file scope, makes the handler @name, which jumps there with LR and SP untouched. */
#define UNSPOOL_FAULT_HANDLER(name)                                 \
	__asm__(".pushsection .text." #name ", \"ax\", %progbits\n" \
		".balign 4\n"                                       \
		".globl " #name "\n"                                \
		".type " #name ", %function\n"                      \
		".thumb_func\n" #name ":\n"                         \
		"	ldr r0, 1f\n"                                     \
		"	bx r0\n"                                          \
		"1:	.word unspool_fault_entry\n"                    \
		".size " #name ", . - " #name "\n"                  \
		".popsection")

/* Reads the fault status registers, for a handler of your own that calls unspool_panic_at(). */
UNSPOOL_API void unspool_read_cause(struct unspool_cause *cause);

/* The part of unspool_self_check() that looks at the live vector table. */
UNSPOOL_API bool unspool_check_machine(const struct unspool_writer *writer);
#endif

#endif
