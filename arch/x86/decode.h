/* SPDX-License-Identifier: MIT */
/* How x86 instructions number the general registers. */
#ifndef UNSPOOL_X86_DECODE_H
#define UNSPOOL_X86_DECODE_H

#include "../../core/base/base.h"

/* The bits of a REX prefix. */
#define REX_B 1U
#define REX_X 2U
#define REX_R 4U
#define REX_W 8U

enum {
	X86_AX,
	X86_CX,
	X86_DX,
	X86_BX,
	X86_SP,
	X86_BP,
	X86_SI,
	X86_DI,
	X86_R11 = 11
};

/* DWARF has the same numbers for i386. For x86_64 it has the first eight in another order. */
INLINE unsigned x86_column(unsigned number)
{
	return UNSPOOL_ADDR_SIZE == 8 && number < 8 ? 0x54673120U >> 4 * number & 7 : number;
}

#endif
