/* SPDX-License-Identifier: MIT */
/*
 * Places UNSPOOL_NOINIT memory at unspool_noinit, an address that the script sets and that no
 * build changes. It is in no segment, so no loader clears it. Include it last in SECTIONS.
 */
.noinit.unspool unspool_noinit (NOLOAD) :
{
	KEEP(*(.noinit.unspool))
} :NONE
