/* SPDX-License-Identifier: MIT */
/* The secure aliases: the processor starts in secure state. */
MEMORY
{
	FLASH (rx) : ORIGIN = 0x10000000, LENGTH = 256K
	RAM (rwx)  : ORIGIN = 0x38000000, LENGTH = 64K
}

INCLUDE sections.ld
