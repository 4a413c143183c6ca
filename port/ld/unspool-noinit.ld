/* SPDX-License-Identifier: MIT */
/*
 * Places UNSPOOL_NOINIT memory at unspool_noinit, an address that the script sets and that no
 * build changes. Include it last in SECTIONS. If the script has PHDRS, it is in no segment.
 * Otherwise it gets an empty one, which flash tools ignore but an ELF loader clears.
 */
.noinit.unspool unspool_noinit (NOLOAD) :
{
	KEEP(*(.noinit.unspool))
} :NONE
