/* SPDX-License-Identifier: MIT */
	.section .eh_frame, "a"
	.balign	8
	.globl	unspool_linux_eh_frame_start
unspool_linux_eh_frame_start:
