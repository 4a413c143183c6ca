// SPDX-License-Identifier: MIT
/* Checking a module's DWARF tables before they are needed. */
#include "dwarf.h"

/* A header or an index that is out of order loses functions. A scan cannot, and would be slow. */
static bool is_searched(const struct fde *fde)
{
	const struct unspool_module *module = fde->section.module;

	return (HAS_FDE_INDEX && bytes_size(&module->index)) ||
	       (fde->section.bytes == &module->eh_frame && bytes_size(&module->eh_frame_hdr));
}

static bool is_found(const struct fde *fde)
{
	struct fde found;
	bool doubtful;

	return !fde_find(&found, fde->space, fde->section.module, fde->start, &doubtful);
}

static stop_t verify_section(const struct unspool_space *space, const struct unspool_module *module,
			     const struct unspool_bytes *bytes, unspool_addr *where)
{
	size_t size = bytes_size(bytes);
	struct fde fde;

	fde_open(&fde, space, module, bytes);
	for (size_t offset = 0, next = 0; offset < size; offset = next) {
		stop_t stop = fde_parse(&fde, &next);

		*where = bytes_address(bytes, bytes->start) + (unspool_addr)offset;
		if (stop == UNSPOOL_STOP_NO_RULE) {
			/* Padding in front of the first CIE means that the bounds are wrong. */
			if (!offset && next == sizeof(uint32_t) && next < size)
				return UNSPOOL_STOP_BAD_TABLE;
		} else if (stop) {
			return stop;
		} else if (fde.size && !fde_may_be_dead(&fde) && is_searched(&fde) &&
			   !is_found(&fde)) {
			*where = fde.start;
			return UNSPOOL_STOP_NO_RULE;
		}
	}
	return 0;
}

UNSPOOL_API struct unspool_end unspool_verify(const struct unspool_space *space,
					      const struct unspool_module *module)
{
	unspool_addr where = 0;
	stop_t stop = verify_section(space, module, &module->eh_frame, &where);

	if (!stop && bytes_size(&module->debug_frame))
		stop = HAS_DEBUG_FRAME ? verify_section(space, module, &module->debug_frame, &where)
				       : UNSPOOL_STOP_CONFIGURED_OUT;
	return end_of(stop ? stop : UNSPOOL_STOP_COMPLETE, where);
}
