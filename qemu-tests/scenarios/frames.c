// SPDX-License-Identifier: MIT
/* Crashes under each shape of frame that compilers make. */
#include "kernel.h"

typedef void callee(void);

static TRACED uintptr_t with_saved_registers(callee *next, uintptr_t a, uintptr_t b, uintptr_t c)
{
	TRUTH;
	uintptr_t d = opaque(a * b), e = opaque(b ^ c), f = opaque(c + a);

	next();
	return opaque(a + b + c) ^ opaque(d + e) ^ f;
}

static TRACED void with_array(callee *next)
{
	TRUTH;
	char buffer[600];

	opaque((uintptr_t)buffer);
	opaque(with_saved_registers(next, opaque(1), opaque(2), opaque(3)));
}

static TRACED void with_alloca(callee *next)
{
	TRUTH;

	opaque((uintptr_t)__builtin_alloca(opaque(40)));
	with_array(next);
}

static TRACED void with_alignment(callee *next)
{
	TRUTH;
	char line[64] __attribute__((__aligned__(128)));

	opaque((uintptr_t)line);
	with_alloca(next);
}

static TRACED void with_alignment_and_alloca(callee *next)
{
	TRUTH;
	char line[64] __attribute__((__aligned__(64)));

	opaque((uintptr_t)line);
	opaque((uintptr_t)__builtin_alloca(opaque(24)));
	with_alignment(next);
}

SCENARIO(bad_store)
{
	TRUTH;

	expect_text(BOARD_CAUSE_STORE);
	with_array(crash_by_store);
}

SCENARIO(trap_instruction)
{
	TRUTH;

	expect_text(BOARD_CAUSE_TRAP);
	with_array(crash_by_trap);
}

SCENARIO(alloca_and_aligned_frames)
{
	TRUTH;

	with_alignment_and_alloca(crash_by_store);
}

/* The return addresses into these two lie just past their ends. */
static TRACED NORETURN void give_up(void)
{
	TRUTH;

	unspool_panic("out of widgets");
}

static TRACED void end_in_a_call(void)
{
	TRUTH;

	give_up();
}

SCENARIO(noreturn_as_last_instruction)
{
	TRUTH;

	expect_text("out of widgets");
	with_array((callee *)opaque((uintptr_t)end_in_a_call));
}

static TRACED __attribute__((__cold__)) void seldom(void)
{
	TRUTH;

	crash_by_store();
}

/* gcc moves the unlikely arm to an FDE of its own, which starts with the frame already built. */
static TRACED uintptr_t hot_and_cold(uintptr_t count)
{
	TRUTH;
	uintptr_t sum = 0;

	for (uintptr_t i = 0; i < count; i++) {
		if (__builtin_expect(opaque(i) == 5, 0)) {
			seldom();
			sum = opaque(sum * count);
		}
		sum += opaque(i);
	}
	return sum;
}

SCENARIO(cold_part_of_a_function)
{
	TRUTH;

	opaque(hot_and_cold(opaque(10)));
}

/* Optimised, the store is the first instruction, and the byte before it is another function's. */
static TRACED void store_at_once(volatile uintptr_t *to)
{
	*to = (uintptr_t)to;
}

SCENARIO(fault_at_first_instruction)
{
	TRUTH;

	panic_expectation.first_unknown = true;
	panic_expectation.may_guess |= BOARD_GUESSES_IN_LEAVES;
	((void (*)(uintptr_t))opaque((uintptr_t)store_at_once))(BOARD_BAD_ADDRESS);
}

/* Unoptimised, there are no tail calls. */
#ifdef __OPTIMIZE__
static TRACED void tail_callee(void)
{
	TRUTH;

	crash_by_store();
}

static TRACED void tail_caller(void)
{
	tail_callee();
}

/* Where the compiler does make the tail call, the caller leaves no frame and no truth. */
SCENARIO(tail_call_leaves_a_gap)
{
	TRUTH;

	if (BOARD_HAS_TAIL_CALLS)
		tail_caller();
	tail_callee();
}
#endif

static TRACED void call_through(uintptr_t address)
{
	TRUTH;

	expect_text(BOARD_CAUSE_FETCH);
	panic_expectation.first_pc = board_code_address(address);
	panic_expectation.first_unknown = !panic_expectation.first_pc;
	panic_expectation.may_guess = true;
	((callee *)opaque(address))();
}

SCENARIO(call_through_wild_pointer)
{
	TRUTH;

	call_through(BOARD_WILD_CODE);
}

#if BOARD_NULL_FAULTS
SCENARIO(call_through_null_pointer)
{
	TRUTH;

	call_through(0);
}
#endif
