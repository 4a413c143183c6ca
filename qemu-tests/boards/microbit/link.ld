/* SPDX-License-Identifier: MIT */
/* The nRF51822 with 32 KiB of RAM. The demo stays within the 16 KiB that a micro:bit has. */
MEMORY
{
	FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 256K
	RAM (rwx)  : ORIGIN = 0x20000000, LENGTH = 32K
}

INCLUDE sections.ld
