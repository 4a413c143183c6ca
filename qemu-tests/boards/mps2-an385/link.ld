/* SPDX-License-Identifier: MIT */
/* mps2-an386, mps2-an500 and mps3-an547 have memory at these addresses too. */
MEMORY
{
	FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 256K
	RAM (rwx)  : ORIGIN = 0x20000000, LENGTH = 64K
}

INCLUDE sections.ld
