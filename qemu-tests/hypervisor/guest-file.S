/* SPDX-License-Identifier: MIT */
	.section .rodata
	.globl	guest_file, guest_file_end
guest_file:
	.incbin	GUEST_FILE
guest_file_end:
