/* SPDX-License-Identifier: MIT */
/* The traits that an architecture's <unspool/arch.h> may leave out. */
#ifndef UNSPOOL_BASE_ARCH_DEFAULTS_H
#define UNSPOOL_BASE_ARCH_DEFAULTS_H

#include <unspool/arch.h>

/* Columns that no function changes, so that even a guessed step keeps them. */
#ifndef UNSPOOL_GLOBAL
#define UNSPOOL_GLOBAL 0
#endif

/* The bytes before a return address that hold any call instruction: 4 or 8. */
#ifndef UNSPOOL_CALL_SIZE
#define UNSPOOL_CALL_SIZE 4
#endif

/* Counting trailing zeros needs no helper from libgcc. */
#ifndef UNSPOOL_ARCH_BIT_SCAN
#define UNSPOOL_ARCH_BIT_SCAN 0
#endif

/* Multiplying does need one. */
#ifndef UNSPOOL_ARCH_NO_MULTIPLY
#define UNSPOOL_ARCH_NO_MULTIPLY 0
#endif

/* Some return addresses are magic values: see arch_is_boundary(). */
#ifndef UNSPOOL_ARCH_BOUNDARIES
#define UNSPOOL_ARCH_BOUNDARIES 0
#endif

/* Compilers emit .ARM.exidx. */
#ifndef UNSPOOL_ARCH_EHABI
#define UNSPOOL_ARCH_EHABI 0
#endif

/* Speed is worth more than code size, unless the user says otherwise. */
#ifndef UNSPOOL_ARCH_FAST
#define UNSPOOL_ARCH_FAST 0
#endif

/* The bytes of the longest instruction, and the most operations that the library makes of one. */
#ifndef UNSPOOL_ARCH_INSN_SIZE
#define UNSPOOL_ARCH_INSN_SIZE 4
#endif
#ifndef UNSPOOL_ARCH_MAX_OPS
#define UNSPOOL_ARCH_MAX_OPS 4
#endif

/* The registers besides SP that compilers find a frame by. */
#ifndef UNSPOOL_ARCH_FRAME_REGS
#define UNSPOOL_ARCH_FRAME_REGS (1U << UNSPOOL_REG_FP)
#endif

/* The link register of helpers that share their caller's frame. */
#ifndef UNSPOOL_ARCH_SECOND_LINK
#define UNSPOOL_ARCH_SECOND_LINK 0
#endif

/* Code loads the sizes of frames, and the cases of switches, from among its instructions. */
#ifndef UNSPOOL_ARCH_LITERALS
#define UNSPOOL_ARCH_LITERALS 0
#endif

/* Any instruction may be conditional: see arch_takes_effect(). */
#ifndef UNSPOOL_ARCH_PREDICATES
#define UNSPOOL_ARCH_PREDICATES 0
#endif

/* Some compiler leaves epilogues out of its CFI. */
#ifndef UNSPOOL_ARCH_FALSE_EPILOGUES
#define UNSPOOL_ARCH_FALSE_EPILOGUES 0
#endif

/* code_rule() can also guess from the code after a return address. */
#ifndef UNSPOOL_ARCH_READS_CALLERS
#define UNSPOOL_ARCH_READS_CALLERS 0
#endif

/* Columns that only an interrupt handler saves, which compilers describe as if it were called. */
#ifndef UNSPOOL_ARCH_HANDLER_COLUMNS
#define UNSPOOL_ARCH_HANDLER_COLUMNS 0
#endif

/* Status bits without which no instruction runs: the branch to the interrupted PC was bad. */
#ifndef UNSPOOL_ARCH_STATUS_RUNS
#define UNSPOOL_ARCH_STATUS_RUNS 0
#endif

/* code_review_rule() wants to know the bounds of the function. */
#ifndef UNSPOOL_ARCH_FUNCTION_RANGE
#define UNSPOOL_ARCH_FUNCTION_RANGE 0
#endif

/* A frame record may lie anywhere in its frame, so it does not give the caller's SP. */
#ifndef UNSPOOL_ARCH_FLOATING_RECORD
#define UNSPOOL_ARCH_FLOATING_RECORD 0
#endif

#endif
