/* SPDX-License-Identifier: MIT */
/*
 * For the partial link of a module. With IBT, objtool takes each function that a data section
 * refers to for the target of an indirect call, unless the section's name begins with ".debug".
 * This one is loaded all the same, and stripping leaves it alone.
 */
SECTIONS
{
	.debug.unspool 0 : { *(.eh_frame) }
}
