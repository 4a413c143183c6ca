/* SPDX-License-Identifier: MIT */
/* Offsets in struct unspool_regs, for assembly. regs.c checks them. */
#ifndef UNSPOOL_BASE_REGS_LAYOUT_H
#define UNSPOOL_BASE_REGS_LAYOUT_H

#include <unspool/arch.h>

#define REGS_PC	  (UNSPOOL_COLUMNS - 1)
#define REGS_HELD 0
#if UNSPOOL_COLUMNS > 32
#define REGS_HOW 8
#else
#define REGS_HOW 4
#endif

/* From REGS_HOW: a byte for each column, then the two flags. Zero suits captured registers. */
#define REGS_HOW_SIZE (UNSPOOL_COLUMNS + 2)

#define REGS_VALUE(column)                                                                     \
	(((REGS_HOW + REGS_HOW_SIZE + UNSPOOL_ADDR_SIZE - 1) / UNSPOOL_ADDR_SIZE + (column)) * \
	 UNSPOOL_ADDR_SIZE)

#endif
