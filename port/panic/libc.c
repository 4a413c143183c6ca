// SPDX-License-Identifier: MIT
/*
 * The ways in which newlib, picolibc and the C++ library give up. Each is weak, so that the user's
 * own wins. The compiler is not told that they never return, lest it drop their callers' registers.
 */
#include "port.h"

#define WEAK __attribute__((__weak__))

#define ASSERTION_SIZE 120

UNSPOOL_ASM_ABI void panic_and_return(const char *message) __asm__("unspool_panic");

#if UNSPOOL_CALLS_abort
WEAK void libc_abort(void) __asm__("abort");

void libc_abort(void)
{
	panic_and_return("abort");
	UNSPOOL_KEEP_FRAME();
}
#endif

#if UNSPOOL_CALLS___stack_chk_fail
WEAK void libc_stack_check_failed(void) __asm__("__stack_chk_fail");

void libc_stack_check_failed(void)
{
	panic_and_return("stack smashing detected");
	UNSPOOL_KEEP_FRAME();
}
#endif

#if UNSPOOL_CALLS___assert_func
static char assertion[ASSERTION_SIZE];

static NOINLINE char *add_to_assertion(char *to, const char *text)
{
	while (text && *text && to != assertion + sizeof(assertion) - 1)
		*to++ = *text++;
	*to = '\0';
	return to;
}

WEAK void libc_assertion_failed(const char *file, int line, const char *function,
				const char *condition) __asm__("__assert_func");

/* The trace names the function. The condition comes first, since a path may fill the room. */
void libc_assertion_failed(const char *file, int line, const char *function, const char *condition)
{
	char digits[NUMBER_SIZE], *to = add_to_assertion(assertion, "assert(");

	(void)function;
	to = add_to_assertion(to, condition);
	to = add_to_assertion(to, ") failed at ");
	for (const char *at = file; at && *at; at++)
		if (*at == '/' || *at == '\\')
			file = at + 1;
	to = add_to_assertion(to, file);
	to = add_to_assertion(to, ":");
	add_to_assertion(to, format_number(digits, (unspool_addr)line, 0));
	panic_and_return(assertion);
	UNSPOOL_KEEP_FRAME();
}
#endif
