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

/* Dividing needs none. */
#ifndef UNSPOOL_ARCH_DIVIDES
#define UNSPOOL_ARCH_DIVIDES 0
#endif

/* A walk may come to a frame of another privilege level or security state. */
#ifndef UNSPOOL_ARCH_PRIVILEGES
#define UNSPOOL_ARCH_PRIVILEGES 1
#endif

/* An image may run at another address than it was linked for. */
#ifndef UNSPOOL_ARCH_MAY_MOVE
#define UNSPOOL_ARCH_MAY_MOVE 1
#endif

/* A build that knows nothing of the port takes it to have several CPUs. */
#ifndef UNSPOOL_ARCH_USUALLY_SMP
#define UNSPOOL_ARCH_USUALLY_SMP 1
#endif

/* What a fault in a hook puts on the panic's stack: a trap frame, and those of its handlers. */
#ifndef UNSPOOL_ARCH_TRAP_STACK
#define UNSPOOL_ARCH_TRAP_STACK (192 * UNSPOOL_ADDR_SIZE)
#endif

/* The columns, SP and PC aside, that this processor has of those that a callee preserves. */
#ifndef UNSPOOL_CAPTURED
#define UNSPOOL_CAPTURED UNSPOOL_PRESERVED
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

/* The status bit without which the interrupted code had an SP of its own, and not the CFA. */
#ifndef UNSPOOL_ARCH_STATUS_SAME_SP
#define UNSPOOL_ARCH_STATUS_SAME_SP 0
#endif

/* Status bits without which no instruction runs: the branch to the interrupted PC was bad. */
#ifndef UNSPOOL_ARCH_STATUS_RUNS
#define UNSPOOL_ARCH_STATUS_RUNS 0
#endif

/* Where code may be A32 as well: the status bit that is set for Thumb. */
#ifndef UNSPOOL_ARCH_STATUS_THUMB
#define UNSPOOL_ARCH_STATUS_THUMB 0
#endif

/* A letter that tells it, in a record, from another architecture with the same ELF machine. */
#ifndef UNSPOOL_ARCH_PROFILE
#define UNSPOOL_ARCH_PROFILE 0
#endif
#define RECORD_MACHINE (UNSPOOL_ELF_MACHINE | UNSPOOL_ARCH_PROFILE << 16)

/* Status bits that a walk needs from a trap frame, where they follow the PC. */
#ifndef UNSPOOL_ARCH_STATUS_BITS
#define UNSPOOL_ARCH_STATUS_BITS 0
#endif

/* A trap saves SP only if it changes privilege: see arch_finish_trap(). */
#ifndef UNSPOOL_ARCH_SHORT_TRAPS
#define UNSPOOL_ARCH_SHORT_TRAPS 0
#endif

/* unspool_regs_from_switch() takes a space, and reads the task's stack. */
#ifndef UNSPOOL_ARCH_SWITCH_ON_STACK
#define UNSPOOL_ARCH_SWITCH_ON_STACK 0
#endif

/* The processor may fail to save the interrupted PC, which is then UNSPOOL_PC_UNKNOWN. */
#ifndef UNSPOOL_ARCH_LOSES_PC
#define UNSPOOL_ARCH_LOSES_PC 0
#endif

/* The DWARF number of the register that a CFA may need for the length of a vector. */
#ifndef UNSPOOL_ARCH_VECTOR_LENGTH
#define UNSPOOL_ARCH_VECTOR_LENGTH 0
#endif

/* A store's bytes may stay in a data cache, which arch_clean_cache() writes back. */
#ifndef UNSPOOL_ARCH_CLEANS_CACHE
#define UNSPOOL_ARCH_CLEANS_CACHE 0
#endif

/* code_review_rule() wants to know the bounds of the function. */
#ifndef UNSPOOL_ARCH_FUNCTION_RANGE
#define UNSPOOL_ARCH_FUNCTION_RANGE 0
#endif

/* Compilers save the return address in the highest word of nearly every frame. */
#ifndef UNSPOOL_ARCH_RETURN_ON_TOP
#define UNSPOOL_ARCH_RETURN_ON_TOP 1
#endif

/* A frame record may lie anywhere in its frame, so it does not give the caller's SP. */
#ifndef UNSPOOL_ARCH_FLOATING_RECORD
#define UNSPOOL_ARCH_FLOATING_RECORD 0
#endif

#endif
