/* SPDX-License-Identifier: MIT */
/*
 * What "unspool link" finds in an image with a console, a store and one stack. The script that
 * runs the proof sets all the other calls and fields of port/link/probe.h to zero.
 */
#define UNSPOOL_TAILORED   1
#define UNSPOOL_HOSTED	   0
#define UNSPOOL_HAS_PORT   1
#define UNSPOOL_PORT_KNOWN 1

#define UNSPOOL_SETS_write	       1
#define UNSPOOL_SETS_halt	       1
#define UNSPOOL_SETS_store_memory      1
#define UNSPOOL_SETS_store_size	       1024
#define UNSPOOL_SETS_space_stacks      1
#define UNSPOOL_SETS_space_stack_count 1

#define UNSPOOL_HAS_FRAGMENT	   0
#define UNSPOOL_TABLES_PACKED	   1
#define UNSPOOL_TABLES_EH_FRAME	   0
#define UNSPOOL_TABLES_DEBUG_FRAME 0
#define UNSPOOL_TABLES_EXIDX	   0

#define UNSPOOL_PACKED_NAMES	   1
#define UNSPOOL_PACKED_RANGES	   1
#define UNSPOOL_PACKED_UNPROVEN	   1
#define UNSPOOL_PACKED_MAP	   0
#define UNSPOOL_PACKED_EXPRESSIONS 0
#define UNSPOOL_PACKED_RICH_STEPS  RICH_TABLE
#define UNSPOOL_PACKED_TRAPS	   RICH_TABLE
#define UNSPOOL_PACKED_CALLS_ONLY  RICH_TABLE

/* Eva cannot subtract a number in the table from the table's own address and keep the result. */
#define UNSPOOL_ARCH_MAY_MOVE 0

/* These choose how a trap is left, which no walk depends on. */
#define UNSPOOL_CODE_HAS_MRET 1
#define UNSPOOL_CODE_HAS_SRET 0
#define UNSPOOL_CODE_HAS_ERET 1
