/* SPDX-License-Identifier: MIT */
/* Mistakes that would otherwise show at the first crash, or as an image that does not boot. */
PROVIDE(__exidx_start = __unspool_exidx_start);
PROVIDE(__exidx_end = __unspool_exidx_end);

__unspool_checked = ASSERT(ABSOLUTE(__unspool_build_id_start) >= ABSOLUTE(ADDR(.text)),
	"unspool: its tables lie ahead of the code; include the fragment after .text");
