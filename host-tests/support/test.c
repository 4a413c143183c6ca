// SPDX-License-Identifier: MIT
#include "test.h"

static struct CMUnitTest tests[1024];
static size_t test_count;

void add_test(const char *name, CMUnitTestFunction function)
{
	if (test_count == ARRAY_SIZE(tests))
		abort();
	tests[test_count++] = (struct CMUnitTest){ .name = name, .test_func = function };
}

int run_all_tests(int argc, char **argv, CMFixtureFunction before)
{
	for (size_t i = 0; i < test_count; i++)
		tests[i].setup_func = before;
	if (argc > 1)
		cmocka_set_test_filter(argv[1]);
	return _cmocka_run_group_tests(argv[0], tests, test_count, NULL, NULL) != 0;
}

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line)
{
	if ((strstr(text, part) != NULL) == wanted)
		return;
	print_error("\"%s\" is %s:\n", part, wanted ? "missing from" : "not wanted in");
	for (size_t at = 0; at < strlen(text); at += 512)
		print_error("%.512s", text + at);
	_fail(file, line);
}
