// SPDX-License-Identifier: MIT
#include "source.h"

INTERNAL stop_t source_rule(const struct unspool_space *space, const struct unspool_module *module,
			    unspool_addr pc, bool interrupted, struct rule *rule)
{
	stop_t stop = UNSPOOL_STOP_NO_TABLES;

	(void)space, (void)pc, (void)interrupted, (void)rule; /* unused in some builds */

#if ONE_IMAGE && HAS_PACKED
	return packed_rule(module, pc, interrupted, rule);
#elif ONE_IMAGE
	return stop;
#endif
	/* A packed table is made from all the others, so it has the last word. */
	if (bytes_size(&module->packed)) {
#if HAS_PACKED
		return packed_rule(module, pc, interrupted, rule);
#else
		stop = UNSPOOL_STOP_CONFIGURED_OUT;
#endif
	}
	if (bytes_size(&module->eh_frame) || bytes_size(&module->debug_frame)) {
#if HAS_DWARF
		stop = dwarf_rule(space, module, pc, rule);
		if (stop != UNSPOOL_STOP_NO_RULE)
			return stop;
#else
		stop = UNSPOOL_STOP_CONFIGURED_OUT;
#endif
	}
#if HAS_EHABI
	if (bytes_size(&module->exidx))
		return ehabi_rule(module, pc, interrupted, rule);
#endif
	return stop;
}
