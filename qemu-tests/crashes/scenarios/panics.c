// SPDX-License-Identifier: MIT
/* The ways into a panic, what it takes from its caller, and hooks that fault. */
#include "crashes.h"

#define MOST_CALLERS_STACK 256
#define PAINT		   0x5a

static volatile uintptr_t callers_sp;

static TRACED void give_up(void)
{
	TRUTH;

	callers_sp = stack_pointer();
	unspool_panic("no buffers");
}

static void check_stack_use(void)
{
	const volatile char *lowest = deep_stack;

	while (*lowest == PAINT)
		lowest++;
	say("@used %u\n", callers_sp - (uintptr_t)lowest);
	CHECK(callers_sp - (uintptr_t)lowest <= MOST_CALLERS_STACK);
	expect_panic_trace();
}

SCENARIO(panic_takes_little_of_its_callers_stack)
{
	__builtin_memset(deep_stack, PAINT, sizeof(deep_stack));
	expect_text("PANIC: no buffers");
	at_halt = check_stack_use;
	run_on(RANGE_OF(deep_stack), give_up);
}

static volatile bool ticked;

static void tick(void)
{
	ticked = true;
}

static bool are_interrupts_masked(void)
{
	uintptr_t status;

#if defined(ON_CORTEX_M)
	__asm__ __volatile__("mrs %0, primask" : "=r"(status));
	return status & 1;
#elif defined(__arm__)
	__asm__ __volatile__("mrs %0, cpsr" : "=r"(status));
	return status & 0x80; /* I */
#elif defined(__aarch64__)
	__asm__ __volatile__("mrs %0, daif" : "=r"(status));
	return status & 0x80; /* I */
#elif defined(__riscv)
	__asm__ __volatile__("csrr %0, " MODE_NAME "status" : "=r"(status));
	return !(status >> MODE_NUMBER & 1);
#else
	__asm__ __volatile__("pushf\n\tpop %0" : "=r"(status));
	return !(status & 0x200); /* IF */
#endif
}

static void check_masked(void)
{
	CHECK(are_interrupts_masked());
}

SCENARIO(panic_masks_interrupts)
{
	TRUTH;

	board_timer(tick);
	while (!ticked)
		continue;
	CHECK(!are_interrupts_masked());
	at_write = check_masked;
	give_up();
}

/* The report is lost with the console, but the record is not. */
static void expect_only_the_record(void)
{
	say("@recorded ");
	expect_panic_trace();
}

SCENARIO(write_hook_always_faults)
{
	TRUTH;

	at_write = fault_in_hook;
	at_halt = expect_only_the_record;
	crash_by_trap();
}

static void fault_once(void)
{
	at_write = NULL;
	fault_in_hook();
}

SCENARIO(write_hook_faults_once)
{
	TRUTH;

	expect_printed("PANIC while reporting");
	expect_printed(BOARD_CAUSE_STORE);
	at_write = fault_once;
	at_halt = expect_only_the_record;
	crash_by_trap();
}

/* What <assert.h>, <stdlib.h> and the stack protector call. The C library is linked too. */
void libc_abort(void) __asm__("abort");
void libc_assert(const char *file, int line, const char *function,
		 const char *condition) __asm__("__assert_func");
void libc_canary_died(void) __asm__("__stack_chk_fail");

SCENARIO(failed_assertion)
{
	TRUTH;

	expect_text("PANIC: assert(length <= 3) failed at packet.c:42");
	panic_expectation.first_unknown = true;
	libc_assert("src/net/packet.c", 42, __func__, "length <= 3");
}

SCENARIO(call_to_abort)
{
	TRUTH;

	expect_text("PANIC: abort");
	panic_expectation.first_unknown = true;
	libc_abort();
}

SCENARIO(smashed_canary)
{
	TRUTH;

	expect_text("PANIC: stack smashing detected");
	panic_expectation.first_unknown = true;
	libc_canary_died();
}

#ifdef ON_CORTEX_M
#include "cpu.h"

#define SPARE_INTERRUPT 3

SCENARIO(unhandled_interrupt)
{
	TRUTH;

	expect_text("PANIC: interrupt 3");
	NVIC_ISER = NVIC_ISPR = 1U << SPARE_INTERRUPT;
	BARRIER();
}

#if __ARM_ARCH >= 8
#define CONTROL_SPSEL 2

/* As when a non-secure handler calls secure code whose threads use PSP. */
static TRACED void crash_with_spsel_set(void)
{
	TRUTH;

	__asm__ __volatile__("msr control, %0\n\tisb" : : "r"(CONTROL_SPSEL) : "memory");
	crash_by_trap();
}

static TRACED void interrupt_task(void)
{
	TRUTH;

	board_interrupt(crash_with_spsel_set);
}

SCENARIO(frame_of_a_handler_is_on_msp_whatever_spsel_says)
{
	run_on(RANGE_OF(deep_stack), interrupt_task);
}
#endif
#endif
