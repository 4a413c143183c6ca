/* SPDX-License-Identifier: MIT */
/* mps2-an386 has the same map. */
MEMORY
{
	FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 256K
	RAM (rwx)  : ORIGIN = 0x20000000, LENGTH = 64K
}

INCLUDE sections.ld
