/* SPDX-License-Identifier: MIT */
/*
 * What reading ahead asks of an architecture: its decoder, and in idiom.c what compilers and
 * linkers mean by some instructions.
 */
#ifndef UNSPOOL_BASE_IDIOM_H
#define UNSPOOL_BASE_IDIOM_H

#include "base.h"
#include "insn.h"

/* Completes @insn, which has been through insn_start(), from @size bytes. There is at least one. */
INTERNAL void arch_decode(const uint8_t *bytes, size_t size, struct insn *insn);

/* An idiom may look at this many bytes on each side of an address. Unreadable ones are zero. */
#define IDIOM_REACH (UNSPOOL_ARCH_INSN_SIZE > 4 ? 16 : 4)

enum jump_kind {
	JUMP_ANYWHERE,
	JUMP_RETURN,
	JUMP_VENEER, /* linkers end their stubs with it, and it is then a tail call */
	JUMP_SWITCH, /* it stays in its function */
};

/* The usual purpose of the indirect jump @insn, which is at @code. */
INTERNAL enum jump_kind arch_jump_kind(const struct insn *insn, const uint8_t *code);

/*
 * Whether @insn takes effect, which for a branch is to be taken. Any answer is right that fits the
 * earlier ones, and @status, which starts as the status register, may keep track of those.
 */
#if UNSPOOL_ARCH_PREDICATES
INTERNAL bool arch_takes_effect(const struct insn *insn, unspool_addr *status, uint32_t random);
#else
#define arch_takes_effect(insn, status, random) ((insn)->flow != FLOW_BRANCH || (random) >> 31)
#endif

/*
 * Without a link register, some stubs push words above their return address. If @code lies in one,
 * returns how many it has pushed, and otherwise -1. If it is @described by a table, only a stub
 * that compilers describe falsely counts.
 */
#ifndef UNSPOOL_REG_LR
INTERNAL int arch_stub_words(const uint8_t *code, bool described);
#else
#define arch_stub_words(code, described) ((void)(code), (void)(described), -1)
#endif

#endif
