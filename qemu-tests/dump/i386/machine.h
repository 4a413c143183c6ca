/* SPDX-License-Identifier: MIT */
/* The entries of 32-bit paging are the low halves of those of long mode. */
#include "../x86_64/machine.h"

/* The top level of PAE has no bit for writing. */
#undef ENTRY_TABLE
#define ENTRY_TABLE (shift == 30 ? 0x1 : 0x3)
