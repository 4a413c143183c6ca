/* SPDX-License-Identifier: MIT */
/* Room for the table that "unspool pack --embed" writes. Any linker script places .rodata.*. */
	.file	"reserve.S"	/* or the name of a temporary object changes the build ID */
	.section .rodata.unspool, "a"
	.balign	4
	.globl	unspool_table, unspool_table_end
	.hidden	unspool_table, unspool_table_end
unspool_table:
	.space	UNSPOOL_TABLE_SIZE
unspool_table_end:

#ifdef __linux__
	.section .note.GNU-stack, "", %progbits
#endif
