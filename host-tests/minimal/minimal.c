// SPDX-License-Identifier: MIT
/* With DWARF alone configured, what was left out is named, and never silently done without. */
#include "core/fixture.h"

TEST(a_plain_stack_is_walked_and_printed)
{
	chain(2);
	target_walk(&t);
	assert_trace(&t, UNSPOOL_STOP_COMPLETE, IN(0), IN(1), IN_ROOT);
	assert_contains(printed(), "#2");
}

TEST(an_expression_is_named_as_left_out)
{
	function(1, "def_cfa_expression { breg7 8 }");
	walk_from_call(IN(1));
	assert_trace(&t, UNSPOOL_STOP_CONFIGURED_OUT, IN(1));
}

TEST(a_frame_limit_is_not_ignored)
{
	t.options.max_frames = 1;
	chain(3);
	assert_int_equal(target_walk(&t), 0);
	assert_int_equal(t.end.why, UNSPOOL_STOP_CONFIGURED_OUT);
}

TEST(memory_behind_a_read_hook_is_never_loaded_directly)
{
	function(1, "");
	t.space.read = target_read;
	t.stack.range = (struct unspool_range){ NOWHERE, NOWHERE + 0x1000 };
	target_start(&t, IN(1), NOWHERE, false);
	target_walk(&t);
	assert_true(t.end.why == UNSPOOL_STOP_CONFIGURED_OUT || t.end.why == UNSPOOL_STOP_BAD_READ);
}

TEST(the_false_cfi_of_a_declared_stub_is_not_believed)
{
	static const struct unspool_stub stub = { .range = { FN(1), FN(2) } };

	t.space.stubs = &stub;
	t.space.stub_count = 1;
	chain(3);
	target_walk(&t);
	assert_in_range(t.count, 0, 2);
	assert_int_equal(t.end.why, UNSPOOL_STOP_CONFIGURED_OUT);
}
