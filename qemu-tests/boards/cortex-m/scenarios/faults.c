// SPDX-License-Identifier: MIT
/* Causes in words, and the way from the vector table to the report. */
#include "cpu.h"
#include "kernel.h"

#define CCR_UNALIGN_TRP (1U << 3)
#define CCR_DIV_0_TRP	(1U << 4)

static TRACED void call_badly(uintptr_t address, const char *cause)
{
	TRUTH;

	expect_text(IS_MAINLINE ? cause : "HardFault");
	panic_expectation.first_unknown = true;
	((void (*)(void))opaque(address))();
}

SCENARIO(call_through_null_pointer)
{
	TRUTH;

	expect_text("PANIC: call through a null pointer: ");
	call_badly(0, "UsageFault, not in Thumb state");
}

/* The tables have a frame for this PC, but the processor has not run the prologue. */
SCENARIO(call_without_the_thumb_bit)
{
	TRUTH;

	call_badly(((uintptr_t)crash_by_store + 7) & ~3U, "UsageFault, not in Thumb state");
}

#if IS_MAINLINE /* QEMU maps memory there on the micro:bit */
/* The PC that is stacked looks like an EXC_RETURN. */
SCENARIO(call_through_erased_flash)
{
	TRUTH;

	call_badly(UINT32_MAX, "MemManage, execution forbidden");
}
#endif

/* clang builds no frame before the check, yet puts the trap among the code that has one. */
static TRACED uintptr_t check_then_work(uintptr_t count)
{
	if (!count)
		__builtin_trap();
	say("%u\n", count);
	return opaque(count);
}

static TRACED void pass_zero(void)
{
	TRUTH;

	panic_expectation.first_unknown = true;
	check_then_work(opaque(0));
}

SCENARIO(trap_before_the_prologue)
{
	TRUTH;

	pass_zero();
}

void *memcpy(void *to, const void *from, size_t size);

SCENARIO(fault_in_memcpy)
{
	TRUTH;
	static char from[80];

	panic_expectation.first_unknown = true;
	memcpy((void *)opaque(BOARD_BAD_ADDRESS), from, opaque(sizeof(from)));
}

#if IS_MAINLINE
SCENARIO(escalated_fault_keeps_its_cause)
{
	TRUTH;

	SHCSR = 0;
	expect_text("HardFault, bus error at 0xcf000010");
	crash_by_store();
}

SCENARIO(division_by_zero)
{
	TRUTH;

	CCR |= CCR_DIV_0_TRP;
	expect_text("UsageFault, division by zero");
	opaque(opaque(1) / opaque(0));
}

/* The trap stays on, so this also shows that the library makes no unaligned access. */
SCENARIO(unaligned_access)
{
	TRUTH;
	static uint32_t words[2];

	CCR |= CCR_UNALIGN_TRP;
	expect_text("UsageFault, unaligned access");
	*(volatile uint32_t *)opaque((uintptr_t)words + 1) = 0;
}

SCENARIO(self_check_finds_a_lost_vector)
{
	TRUTH;
	static volatile uint32_t vectors[32] __attribute__((__aligned__(512)));
	const volatile uint32_t *original = (const volatile uint32_t *)opaque(VTOR);

	for (unsigned i = 0; i < 16; i++)
		vectors[i] = original[i];
	vectors[3] = vectors[5] = (uintptr_t)board_exit;
	VTOR = (uintptr_t)vectors;
	expect_text("the vector for HardFault does not lead to unspool_fault_entry");
	expect_text("the vector for BusFault does not");
	expect_no_text("UsageFault");
	CHECK(!unspool_self_check());
}
#endif

#ifdef __ARM_FP
/* The FPU stays off, so this also shows that the library does not use it. */
SCENARIO(floating_point_while_it_is_off)
{
	TRUTH;

	CPACR = 0;
	BARRIER();
	expect_text("UsageFault, coprocessor off");
	use_fpu();
}
#endif
