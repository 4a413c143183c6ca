/* SPDX-License-Identifier: MIT */
/* Room for the table that "unspool pack --embed" writes. Any linker script places .rodata.*. */
#include "../../core/include/unspool/asm.h"

/* "unspool link" gives the size that the table needs. A build without it may change this one. */
#ifndef UNSPOOL_TABLE_SIZE
#define UNSPOOL_TABLE_SIZE 8192
#endif

	.file	"reserve.S"	/* or the name of a temporary object changes the build ID */
	.section .rodata.unspool, "a"
	.balign	4
	.globl	unspool_table, unspool_table_end
	.hidden	unspool_table, unspool_table_end
unspool_table:
	.space	UNSPOOL_TABLE_SIZE
unspool_table_end:

UNSPOOL_OBJECT_NOTES
