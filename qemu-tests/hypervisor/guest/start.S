/* SPDX-License-Identifier: MIT */
#include <unspool/cfi.h>

	.text
UNSPOOL_FUNCTION(guest_start)
	UNSPOOL_CFI_OUTERMOST
#ifdef __x86_64__
	call	guest_main
#else
	bl	guest_main
#endif
UNSPOOL_END(guest_start)
