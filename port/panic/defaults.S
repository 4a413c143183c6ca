/* SPDX-License-Identifier: MIT */
/*
 * Stand-ins for an image that has no linker fragment, or no packed table. Code can reach a weak
 * definition PC-relatively, which is not so of a symbol that is left undefined.
 */
.macro stand_in name
	.weak	\name
	.hidden	\name
\name:
.endm

	.section .rodata.unspool_defaults, "a"
	.balign	8
	stand_in unspool_table
	stand_in unspool_table_end
	stand_in unspool_link_layout
	.quad	0
