/* SPDX-License-Identifier: MIT */
/* A range of one module's code, with what the fast walk needs to look up only once for it. */
#ifndef UNSPOOL_FAST_RANGE_H
#define UNSPOOL_FAST_RANGE_H

#include "../base/head.h"
#include "../source/packed/map.h"
#include "../walk/step.h"

struct code_range {
	unspool_addr first, length; /* its return addresses */
	bool by_record;		    /* it has no tables */
	bool packed;		    /* it is in a range of a packed table that can be used */
	unspool_addr origin;	    /* then this return address would have position 0 */
	const struct unspool_space *space;
	const struct unspool_module *module;
};

ALWAYS_INLINE bool code_holds(const struct code_range *range, unspool_addr pc)
{
	return pc - range->first < range->length;
}

ALWAYS_INLINE uint32_t code_position(const struct code_range *range, unspool_addr pc)
{
	return (uint32_t)(pc - range->origin);
}

ALWAYS_INLINE bool is_packed(const struct code_range *range)
{
	return HAS_PACKED && range->packed;
}

ALWAYS_INLINE bool has_map(const struct code_range *range)
{
	return is_packed(range) && map_heads(range->module);
}

/* Narrows @text, which may be empty, to the range of the packed table that holds @site. */
INLINE bool open_packed(struct code_range *range, const struct unspool_module *module,
			unspool_addr site, struct unspool_range *text)
{
#if HAS_PACKED
	struct packed_code code;
	unspool_addr end;

	if (packed_check(module) || !packed_code_at(module, site, &code))
		return false;
	end = code.start + code.length;
	if (text->start == text->end || text->start < code.start)
		text->start = code.start;
	if (text->end <= site || text->end > end)
		text->end = end;
	range->origin = code.start + 1 - code.position;
	return true;
#else
	(void)range, (void)module, (void)site, (void)text;
	return false;
#endif
}

/* The range of @module that holds @site. */
INLINE void open_code_range(struct code_range *range, const struct unspool_module *module,
			    unspool_addr site)
{
	struct unspool_range text = { module->text.start, module->text.end };

	range->origin = 0;
	range->module = module;
	range->by_record = !has_tables(module);
	range->packed = !range->by_record && open_packed(range, module, site, &text);
	range->first = text.start + 1;
	range->length = text.end - text.start;
}

#endif
