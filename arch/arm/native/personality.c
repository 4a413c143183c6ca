// SPDX-License-Identifier: MIT
/*
 * Each .ARM.exidx entry refers to a personality routine, which would bring in libgcc's whole
 * unwinder, and abort() and memcpy() with it. These stand in.
 *
 * A program that throws links libgcc's unwinder all the same. Its routine 0 then replaces ours,
 * but 1 and 2 are weak as well, so ours do their work. Compilers give them no handlers to look for.
 */
#include <unspool/types.h>

#include "../../../port/panic/config.h"

#if FINDS(CALLS___aeabi_unwind_cpp_pr0) || FINDS(CALLS___aeabi_unwind_cpp_pr1) || \
	FINDS(CALLS___aeabi_unwind_cpp_pr2) || HAS_EHABI || HAS_CAPTURE
#define URC_CONTINUE_UNWIND 8
#define URC_FAILURE	    9

/* The parts of _Unwind_Control_Block and __gnu_unwind_state, as in <unwind.h>. */
struct control_block {
	uint32_t before[19];
	const uint32_t *entry;
};

struct opcode_state {
	uint32_t word;
	const uint32_t *next;
	uint8_t bytes_left, words_left;
};

#define WEAK __attribute__((__weak__))

WEAK int __gnu_unwind_execute(void *context, struct opcode_state *state);
WEAK int __aeabi_unwind_cpp_pr0(int action, const struct control_block *block, void *context);
WEAK int __aeabi_unwind_cpp_pr1(int action, const struct control_block *block, void *context);
WEAK __attribute__((__alias__("__aeabi_unwind_cpp_pr1"))) int
__aeabi_unwind_cpp_pr2(int action, const struct control_block *block, void *context);

int __aeabi_unwind_cpp_pr0(int action, const struct control_block *block, void *context)
{
	(void)action, (void)block, (void)context;
	return URC_FAILURE;
}

int __aeabi_unwind_cpp_pr1(int action, const struct control_block *block, void *context)
{
	struct opcode_state state;

	(void)action;
	state.word = *block->entry << 16;
	state.next = block->entry + 1;
	state.bytes_left = 2;
	state.words_left = (uint8_t)(*block->entry >> 16);
	return __gnu_unwind_execute && !__gnu_unwind_execute(context, &state) ? URC_CONTINUE_UNWIND
									      : URC_FAILURE;
}
#endif
