// SPDX-License-Identifier: MIT
/* QEMU's clocks count instructions here. A run of NOPs gives the ticks that one takes. */
#include "crashes.h"

#define MOST_INSTRUCTIONS 20000
#define NOPS		  500

#ifdef ON_CORTEX_M
#include "cpu.h"

#define SYST_COUNT 5 /* with no interrupt */
#define CLOCK_MASK 0xffffffU
#else
#define CLOCK_MASK UINTPTR_MAX
#endif

static uintptr_t now(void)
{
#if defined(ON_CORTEX_M)
	return -SYST_CVR;
#elif defined(__arm__)
	return GLOBAL_TIMER_COUNT;
#elif defined(__riscv)
	return CLINT_MTIME;
#elif defined(__aarch64__)
	uintptr_t ticks;

	__asm__ __volatile__("mrs %0, cntvct_el0" : "=r"(ticks));
	return ticks;
#else
	return (uintptr_t)__builtin_ia32_rdtsc();
#endif
}

static uintptr_t nop_ticks, last_feed, longest;
static bool fed;

static TRACED void run_nops(void)
{
	__asm__ __volatile__(".rept %c0\n\tnop\n\t.endr" : : "i"(NOPS));
}

void start_watchdog(void)
{
	uintptr_t before;

#ifdef ON_CORTEX_M
	SYST_RVR = CLOCK_MASK;
	SYST_CVR = 0;
	SYST_CSR = SYST_COUNT;
#elif defined(__arm__)
	GLOBAL_TIMER_CONTROL = 1;
#endif
	before = now();
	run_nops();
	nop_ticks = (now() - before) & CLOCK_MASK;
	CHECK(nop_ticks);
}

/* The time until the first feed is not counted, since most of it is the program's. */
void feed(void)
{
	uintptr_t time = now(), gap = (time - last_feed) & CLOCK_MASK;

	if (fed && gap > longest)
		longest = gap;
	last_feed = time;
	fed = true;
}

void check_watchdog(void)
{
	if (!nop_ticks)
		return;
	CHECK(fed);
	feed();
	say("@unfed %u\n", longest * NOPS / nop_ticks);
	CHECK(longest <= nop_ticks * (MOST_INSTRUCTIONS / NOPS));
}

static TRACED void go_deep(void)
{
	TRUTH;

	expect_no_text("stack overflow");
	recurse(500);
}

SCENARIO(watchdog_is_fed_through_500_frames)
{
	TRUTH;

	run_on(RANGE_OF(deep_stack), go_deep);
}
