/* SPDX-License-Identifier: MIT */
	.section .eh_frame, "a"
	.globl	unspool_linux_eh_frame_end
unspool_linux_eh_frame_end:
	.long	0 /* a terminator, as GNU ld cannot keep a symbol past the last record */
