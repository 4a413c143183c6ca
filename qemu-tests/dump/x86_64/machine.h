/* SPDX-License-Identifier: MIT */
#define CONSOLE 0 /* It is a port, and needs no page. */

#define ENTRY(physical)	     (physical)
#define ENTRY_ADDRESS(entry) ((entry) & ~0xfffUL)
#define ENTRY_TABLE	     0x3
#define ENTRY_PAGE	     0x3
#define ENTRY_DEVICE	     0

#define SAY_READY() __asm__ volatile("outb %%al, %%dx" : : "a"('!'), "d"(0x3f8))
