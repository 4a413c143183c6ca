/* SPDX-License-Identifier: MIT */
/* cmocka, with the headers that it needs first. */
#ifndef SUPPORT_TEST_H
#define SUPPORT_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

/* Defines a test, and adds it to those that run_all_tests() runs. */
#define TEST(name)                                                     \
	static void name(void **state);                                \
	__attribute__((constructor)) static void register_##name(void) \
	{                                                              \
		add_test(#name, name);                                 \
	}                                                              \
	static void name(__attribute__((unused)) void **state)

void add_test(const char *name, CMUnitTestFunction function);

/* A whole main(). An argument picks tests by name, with * as a wildcard. @before may be NULL. */
int run_all_tests(int argc, char **argv, CMFixtureFunction before);

#define assert_contains(text, part) check_contains(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part)    check_contains(text, part, false, __FILE__, __LINE__)

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line);

#endif
