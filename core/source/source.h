/* SPDX-License-Identifier: MIT */
/*
 * Sources of rules: a run-time address in, a rule out. A source reads tables, never stacks.
 * @pc lies inside an instruction: it is an interrupted PC, or a return address minus one.
 * Each returns UNSPOOL_STOP_NO_RULE for an address that its table does not cover.
 */
#ifndef UNSPOOL_SOURCE_SOURCE_H
#define UNSPOOL_SOURCE_SOURCE_H

#include "../base/head.h"

INLINE bool has_tables(const struct unspool_module *module)
{
	return bytes_size(&module->packed) || bytes_size(&module->eh_frame) ||
	       bytes_size(&module->debug_frame) || bytes_size(&module->exidx);
}

/* From the best table that covers @pc. */
INTERNAL stop_t source_rule(const struct unspool_space *space, const struct unspool_module *module,
			    unspool_addr pc, bool interrupted, struct rule *rule);

#if HAS_DWARF
/* @space serves only to feed the watchdog, and may be NULL. */
INTERNAL stop_t dwarf_rule(const struct unspool_space *space, const struct unspool_module *module,
			   unspool_addr pc, struct rule *rule);

/* Prefetches what the index leads to for these offsets into the text, which it overwrites. */
INTERNAL void dwarf_prefetch(const struct unspool_module *module, uint32_t *offsets, size_t count);
#endif

#if HAS_EHABI
/* The format describes call sites only, so most rules for an @interrupted PC are unsure. */
INTERNAL stop_t ehabi_rule(const struct unspool_module *module, unspool_addr pc, bool interrupted,
			   struct rule *rule);
#endif

#if HAS_PACKED
INTERNAL stop_t packed_rule(const struct unspool_module *module, unspool_addr pc, bool interrupted,
			    struct rule *rule);

/* Why the module's packed table cannot be used, or 0. */
INTERNAL stop_t packed_check(const struct unspool_module *module);

/* The head of the rule at @position, in a table that has passed packed_check(). */
INTERNAL head_t packed_head(const struct unspool_module *module, uint32_t position);

/* Is @address in one of the code ranges that the module's packed table lists? */
INTERNAL bool packed_holds(const struct unspool_module *module, unspool_addr address);
#endif

#endif
