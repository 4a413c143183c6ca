/* SPDX-License-Identifier: MIT */
/* The kinds of reason for a walk to end. */
#ifndef UNSPOOL_BASE_STOP_H
#define UNSPOOL_BASE_STOP_H

#include "base.h"

#define STOP_IS(stop, name) ((stop) == UNSPOOL_STOP_##name)

/* The walk went as far as it was meant to. */
ALWAYS_INLINE bool is_normal_end(stop_t stop)
{
	return STOP_IS(stop, COMPLETE) || STOP_IS(stop, MAX_FRAMES) || STOP_IS(stop, AT_MODULE) ||
	       STOP_IS(stop, USER_MODE) || STOP_IS(stop, SECURE);
}

/* No rule covers the PC. */
ALWAYS_INLINE bool is_missing_rule(stop_t stop)
{
	return STOP_IS(stop, NO_TABLES) || STOP_IS(stop, NO_RULE) || STOP_IS(stop, CANT_UNWIND) ||
	       STOP_IS(stop, UNKNOWN_CIE) || STOP_IS(stop, NO_MODULE);
}

/* A rule was followed, and led to no code or no stack. */
ALWAYS_INLINE bool is_missing_caller(stop_t stop)
{
	return STOP_IS(stop, NO_MODULE) || STOP_IS(stop, ZERO_RETURN) || STOP_IS(stop, BAD_READ) ||
	       STOP_IS(stop, BAD_STACK) || STOP_IS(stop, BAD_FRAME_POINTER) ||
	       STOP_IS(stop, NOT_A_RETURN);
}

/* The library was set up wrongly, so no frame further on would fare better. */
ALWAYS_INLINE bool is_setup_mistake(stop_t stop)
{
	return STOP_IS(stop, NO_REGISTERS) || STOP_IS(stop, TABLE_UNPATCHED) ||
	       STOP_IS(stop, TABLE_MISMATCH) || STOP_IS(stop, TABLE_VERSION) ||
	       STOP_IS(stop, CONFIGURED_OUT) || STOP_IS(stop, TABLE_UNALIGNED);
}

/* The address involved is one that the step came to, and not the PC of the last frame. */
ALWAYS_INLINE bool has_own_address(stop_t stop)
{
	return STOP_IS(stop, USER_MODE) || STOP_IS(stop, NO_MODULE) || STOP_IS(stop, ZERO_RETURN) ||
	       STOP_IS(stop, BAD_READ) || STOP_IS(stop, BAD_STACK) || STOP_IS(stop, NO_PROGRESS) ||
	       STOP_IS(stop, STACK_SWITCHES);
}

#endif
