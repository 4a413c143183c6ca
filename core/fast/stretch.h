/* SPDX-License-Identifier: MIT */
/* A stretch of one module's code, with what a walk by heads need learn about it only once. */
#ifndef UNSPOOL_WALK_HURRY_STRETCH_H
#define UNSPOOL_WALK_HURRY_STRETCH_H

#include "../base/head.h"
#include "../source/packed/map.h"
#include "../walk/step.h"

struct stretch {
	unspool_addr first, length; /* its return addresses */
	bool by_record;		    /* it has no tables */
	bool packed;		    /* it is in a range of a packed table that can be used */
	unspool_addr origin;	    /* then this return address would have position 0 */
	const struct unspool_space *space;
	const struct unspool_module *module;
};

ALWAYS_INLINE bool stretch_holds(const struct stretch *stretch, unspool_addr pc)
{
	return pc - stretch->first < stretch->length;
}

ALWAYS_INLINE uint32_t stretch_position(const struct stretch *stretch, unspool_addr pc)
{
	return (uint32_t)(pc - stretch->origin);
}

ALWAYS_INLINE bool is_packed(const struct stretch *stretch)
{
	return HAS_PACKED && stretch->packed;
}

ALWAYS_INLINE bool has_map(const struct stretch *stretch)
{
	return is_packed(stretch) && map_heads(stretch->module);
}

/* Narrows @text, which may be empty, to the range of the packed table that holds @site. */
INLINE bool open_packed(struct stretch *stretch, const struct unspool_module *module,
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
	stretch->origin = code.start + 1 - code.position;
	return true;
#else
	(void)stretch, (void)module, (void)site, (void)text;
	return false;
#endif
}

/* The stretch of @module that holds @site. */
INLINE void open_stretch(struct stretch *stretch, const struct unspool_module *module,
			 unspool_addr site)
{
	struct unspool_range text = { module->text.start, module->text.end };

	stretch->origin = 0;
	stretch->module = module;
	stretch->by_record = !has_tables(module);
	stretch->packed = !stretch->by_record && open_packed(stretch, module, site, &text);
	stretch->first = text.start + 1;
	stretch->length = text.end - text.start;
}

#endif
