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
