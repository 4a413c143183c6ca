// SPDX-License-Identifier: MIT
/* Return addresses that are damaged or false, and what a record may keep of a stack. */
#include "crashes.h"

#define SEARCHED_WORDS 32

/* A pointer to a Thumb function is odd, and this keeps it so. */
#define NEXT_INSTRUCTION 4

/* Unoptimised code keeps copies of it, so the first match may not be the one that counts. */
TRACED void overwrite_return_address(uintptr_t value)
{
	const struct truth *truth = current_truth[0];
	volatile uintptr_t *word = (uintptr_t *)stack_pointer();
	unsigned found = 0;

	for (unsigned n = 0; n < SEARCHED_WORDS; n++) {
		if (word[n] == truth->entry[truth->depth - 1].return_address) {
			word[n] = value;
			found++;
		}
	}
	CHECK(found);
}

/* Only the trap's frame and that of the damaged function can be sure. */
static void expect_damage(void)
{
	say("@damaged 2\n");
}

static TRACED void overrun(uintptr_t value, uintptr_t change)
{
	TRUTH;

	at_halt = expect_damage;
	overwrite_return_address(value ? value
				       : truth_->entry[truth_->depth - 1].return_address + change);
	crash_by_trap();
}

SCENARIO(return_address_replaced_by_a_function_pointer)
{
	TRUTH;

	expect_text("follows no call");
	overrun((uintptr_t)crash_by_store, 0);
}

SCENARIO(return_address_with_its_low_byte_changed)
{
	TRUTH;

	overrun(0, NEXT_INSTRUCTION);
	__asm__ __volatile__("nop\n\tnop\n\tnop\n\tnop\n\tnop" ::: "memory");
}

static TRACED void erase_return_address(void)
{
	TRUTH;

	overrun(UINTPTR_MAX, 0);
}

SCENARIO(return_address_erased)
{
	TRUTH;

	erase_return_address();
}

SCENARIO(return_address_erased_where_the_top_is_not_known)
{
	TRUTH;

	run_on(RANGE_OF(plain_ram.stack), erase_return_address);
}

static TRACED void fiber_entry(void)
{
	TRUTH;

	crash_by_trap();
}

static TRACED void fiber_exit(void)
{
	TRUTH;

	crash_by_store();
}

static void expect_fibers_trace(void)
{
	current_truth[0]->entry[0].return_address = 0;
	expect_panic_trace();
}

static void run_fiber(uintptr_t false_return)
{
	at_halt = expect_fibers_trace;
	start_fiber(RANGE_OF(deep_stack), fiber_entry, false_return);
}

SCENARIO(fiber_that_seems_to_have_called_itself)
{
	run_fiber((uintptr_t)fiber_entry);
}

SCENARIO(fiber_that_returns_to_an_exit_function)
{
	run_fiber((uintptr_t)fiber_exit);
}

SCENARIO(fiber_with_no_return_address)
{
	run_fiber(0);
}

static TRACED void call_null(void)
{
	TRUTH;

	((void (*)(void))opaque(0))();
}

SCENARIO(call_through_a_null_pointer_has_sure_callers)
{
	TRUTH;

	expect_text("PANIC: call through a null pointer");
	panic_expectation.first_unknown = true;
	call_null();
}

static const char secret[] = "PSK=correct-horse-battery";

static bool store_holds(const char *bytes, size_t size)
{
	for (size_t at = 0; at + size <= sizeof(store); at++) {
		size_t same = 0;

		while (same < size && store[at + same] == bytes[same])
			same++;
		if (same == size)
			return true;
	}
	return false;
}

/* Any word of it would be a leak. */
static void check_no_secret(void)
{
	for (size_t from = 0; from + sizeof(uint32_t) < sizeof(secret); from += sizeof(uint32_t))
		CHECK(!store_holds(secret + from, sizeof(uint32_t)));
}

static void keep_secret_above(void (*run)(void))
{
	__builtin_memcpy(plain_ram.secret, secret, sizeof(secret));
	check_store = check_no_secret;
	run_on(RANGE_OF(plain_ram.stack), run);
}

SCENARIO(record_keeps_nothing_above_the_outermost_frame)
{
#ifdef ON_CORTEX_M
	/* Where the top is not known, the LR of a new task cannot be told from an erased one. */
	panic_expectation.end = "outside all code";
#endif
	keep_secret_above(crash_by_trap);
}

SCENARIO(record_keeps_no_variables_above_a_broken_trace)
{
	keep_secret_above(erase_return_address);
}
