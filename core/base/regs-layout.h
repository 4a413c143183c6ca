/* SPDX-License-Identifier: MIT */
/* Offsets in struct unspool_regs, for assembly. regs.c checks them. */
#ifndef UNSPOOL_BASE_REGS_LAYOUT_H
#define UNSPOOL_BASE_REGS_LAYOUT_H

#include <unspool/arch.h>

#define REGS_PC		   (UNSPOOL_COLUMNS - 1)
#define REGS_VALUE(column) (UNSPOOL_ADDR_SIZE * (column))
#if UNSPOOL_COLUMNS > 32
#define REGS_HELD ((REGS_VALUE(UNSPOOL_COLUMNS) + 7) & ~7)
#define REGS_HOW  (REGS_HELD + 8)
#else
#define REGS_HELD REGS_VALUE(UNSPOOL_COLUMNS)
#define REGS_HOW  (REGS_HELD + 4)
#endif

/* From REGS_HOW: a byte for each column, then the two flags. Zero suits captured registers. */
#define REGS_HOW_SIZE (UNSPOOL_COLUMNS + 2)

#endif
