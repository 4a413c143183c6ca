/* SPDX-License-Identifier: MIT */
#define CONSOLE 0x9000000

#define ENTRY(physical)	     (physical)
#define ENTRY_ADDRESS(entry) ((entry) & ~0xfffUL)
#define ENTRY_TABLE	     0x3
#define ENTRY_PAGE	     0x403 /* accessed, and with the first attributes of MAIR */
#define ENTRY_DEVICE	     0x407

#define SAY_READY() (*(volatile char *)CONSOLE = '!')
