// SPDX-License-Identifier: MIT
/* Each mode's banked registers, both instruction sets, and the veneers between them. */
#include "kernel.h"
#include "step.h"

#define A32   __attribute__((__target__("arm")))
#define THUMB __attribute__((__target__("thumb")))

/* A tail call to the other set is a branch, for which the linker must add a veneer. */
static TRACED THUMB uintptr_t in_thumb(uintptr_t a)
{
	return a % 2 ? opaque(a) + 1 : a;
}

static TRACED A32 uintptr_t to_thumb(uintptr_t a)
{
	return in_thumb(a + 1);
}

static TRACED THUMB uintptr_t to_a32(uintptr_t a)
{
	return to_thumb(a + 2);
}

void board_workload(void)
{
	for (uintptr_t n = 0; n < 2; n++)
		opaque(to_a32(opaque(n)) + to_thumb(opaque(n)));
}

/* Each offset from LR is right only if the PC is exactly that of the instruction. */
#define FAULTS_AT(name, set, instruction)                                    \
	static TRACED set void name##_here(void)                             \
	{                                                                    \
		__asm__ __volatile__("adr r1, 1f; str r1, [%0]; mov r1, #0;" \
				     ".balign 4; 1: " instruction            \
				     :                                       \
				     : "r"(&panic_expectation.first_pc)      \
				     : "r1", "memory");                      \
	}                                                                    \
	SCENARIO(name)                                                       \
	{                                                                    \
		TRUTH;                                                       \
		name##_here();                                               \
	}

FAULTS_AT(undefined_in_a32, A32, "udf #1")
FAULTS_AT(undefined_in_thumb, THUMB, "udf #1")
FAULTS_AT(undefined_in_wide_thumb, THUMB, "udf.w #1")
FAULTS_AT(data_abort_in_a32, A32, "ldr r1, [r1]")
FAULTS_AT(data_abort_in_thumb, THUMB, "ldr r1, [r1]")
FAULTS_AT(breakpoint_in_a32, A32, "bkpt #1")
FAULTS_AT(breakpoint_in_thumb, THUMB, "bkpt #1")

/* Its frame is found by a frame pointer, which in A32 is one that FIQ mode banks. */
static TRACED A32 void wait_for_fiq(void)
{
	TRUTH;

	opaque((uintptr_t)__builtin_alloca(opaque(16)));
	next_handler = crash_by_store;
	start_timer(300 * TICKS_PER_INSTRUCTION, true);
	__asm__ __volatile__("1: b 1b" ::: "memory");
}

SCENARIO(abort_in_fiq_in_system_call)
{
	TRUTH;

	expect_text("interrupted, on stack svc");
	expect_text("interrupted, on stack main");
	board_interrupt(wait_for_fiq);
}

SCENARIO(system_call_from_user_mode)
{
	TRUTH;

	panic_expectation.frames = 3; /* the leaf, board_trap() and the stub */
	panic_expectation.end = "user mode";
	next_handler = crash_by_store;
	__asm__ __volatile__("cps %0; svc #0" : : "i"(UNSPOOL_MODE_USR) : "memory");
}

SCENARIO(misaligned_exclusive_load)
{
	TRUTH;

	expect_text("data abort, alignment fault, read from 0x60010002");
	__asm__ __volatile__("ldrex r1, [%0]" : : "r"(0x60010002) : "r1", "memory");
}
