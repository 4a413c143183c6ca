/* SPDX-License-Identifier: MIT */
#define CONSOLE 0x10000000

#define ENTRY(physical)	     ((physical) >> 2)
#define ENTRY_ADDRESS(entry) ((entry) >> 10 << 12)
#define ENTRY_TABLE	     0x01
#define ENTRY_PAGE	     0xcf
#define ENTRY_DEVICE	     0xc7

#define SAY_READY() (*(volatile char *)CONSOLE = '!')
