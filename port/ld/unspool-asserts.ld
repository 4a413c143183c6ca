/* SPDX-License-Identifier: MIT */
/* The C++ run time for Arm looks for these. */
PROVIDE(__exidx_start = __unspool_exidx_start);
PROVIDE(__exidx_end = __unspool_exidx_end);

/* Mistakes that would otherwise show at the first crash, or as an image that does not boot. */
ASSERT(ABSOLUTE(LOADADDR(.unspool)) >= ABSOLUTE(LOADADDR(.text)),
	"unspool: its tables lie ahead of the code: include the fragment after .text")

ASSERT(DEFINED(__unspool_debug_frame_start) ?
	ABSOLUTE(__unspool_debug_frame_start) > ABSOLUTE(ADDR(.text)) : 1,
	"unspool: .debug_frame is not loaded: include its fragment at the end of .text")

ASSERT(SIZEOF(.eh_frame) <=
	ABSOLUTE(__unspool_eh_frame_end) - ABSOLUTE(__unspool_eh_frame_start),
	"unspool: the script places .eh_frame itself: leave that to the fragment")
