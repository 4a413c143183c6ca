/* SPDX-License-Identifier: MIT */
	.section .rodata
	.globl	module_file, module_file_end
module_file:
	.incbin	"build/pc/module/module.bin"
module_file_end:
