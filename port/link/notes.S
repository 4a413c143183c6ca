/* SPDX-License-Identifier: MIT */
/* What the library's assembly object says to the linker. port/unspool-asm.S includes this. */
#include <unspool/asm.h>

UNSPOOL_OBJECT_NOTES

/*
 * GNU ld makes a section writable if it has no input, and with it the segment of the code. The
 * linker fragments give this empty one to theirs.
 */
	.pushsection .rodata.unspool_read_only, "a"
	.popsection
