// SPDX-License-Identifier: MIT
/* Finding the FDE for a PC: by the caller's index, by .eh_frame_hdr, or by a scan. */
#include "dwarf.h"

#define DATAREL_SDATA4 (DW_EH_PE_datarel | DW_EH_PE_sdata4)

/* A scan of more would stall a crash. Such a section needs a header or an index. */
#define MAX_SCAN_BYTES 0x1000000U

/* The FDE's program is free until it is parsed, so it serves to read the header. */
static APART unspool_addr header_field(struct fde *fde, const uint8_t *field, uint8_t encoding)
{
	if (HAS_FAST && encoding == DATAREL_SDATA4)
		return bytes_address(fde->section.bytes, fde->section.bytes->start) +
		       sign_extend(load_u32(field), 32);
	fde->program.at = field;
	return read_pointer(&fde->section, &fde->program, encoding, 0);
}

/* False if there is no header, or it has no table that can be searched, or it is another's. */
static SLOW_PATH FLATTEN bool search_header(struct fde *fde, unspool_addr pc, size_t *offset)
{
	enum {
		VERSION,
		POINTER_ENCODING,
		COUNT_ENCODING,
		TABLE_ENCODING,
		FIXED_PART
	};
	const struct unspool_module *module = fde->section.module;
	const uint8_t *header = module->eh_frame_hdr.start, *low;
	struct reader *r = &fde->program;
	unspool_addr count, eh_frame = bytes_address(&module->eh_frame, module->eh_frame.start);
	size_t size; /* of a field; an entry has two */

	fde->section.bytes = &module->eh_frame_hdr;
	reader_open(r, &module->eh_frame_hdr, FIXED_PART);
	if (!reader_ok(r) || header[VERSION] != 1 || header[TABLE_ENCODING] >= DW_EH_PE_funcrel ||
	    read_pointer(&fde->section, r, header[POINTER_ENCODING], 0) != eh_frame)
		return false;
	count = read_pointer(&fde->section, r, header[COUNT_ENCODING], 0) - module->bias;
	size = pointer_size(header[TABLE_ENCODING]);
	if (!size || count - 1 >= reader_left(r) >> (size / 4 + 2))
		return false;

	for (low = r->at; count > 1; count -= count / 2) {
		const uint8_t *middle =
			low + multiply(count & ~(unspool_addr)1, (unspool_addr)size);

		low = header_field(fde, middle, header[TABLE_ENCODING]) <= pc ? middle : low;
	}
	*offset = (size_t)(header_field(fde, low + size, header[TABLE_ENCODING]) - eh_frame);
	return true;
}

/*
 * Functions that the linker discarded leave FDEs at address 0, on top of any code there. So an FDE
 * at 0 is used only for a PC below all other FDEs, and only if it ends before they begin. It is
 * beyond doubt if it is the only such FDE and reaches up to them.
 */
static stop_t scan(struct fde *fde, unspool_addr pc, bool *doubtful)
{
	enum {
		MAX_PADDING = 16
	};
	const struct unspool_module *module = fde->section.module;
	unspool_addr lowest = module->text.end, lowest_end = (unspool_addr)-1;
	stop_t miss = UNSPOOL_STOP_NO_RULE;
	size_t next = 0, at_zero = 0;

	for (size_t offset = 0; offset < bytes_size(fde->section.bytes); offset = next) {
		stop_t stop = fde_parse(fde, &next);

		feed_watchdog(fde->space);
		if (offset >= MAX_SCAN_BYTES)
			return UNSPOOL_STOP_TABLE_LIMIT;
		if (stop) {
			miss = stop == UNSPOOL_STOP_NO_RULE ? miss : stop;
		} else if (!fde_may_be_dead(fde)) {
			if (fde_covers(fde, pc)) {
				*doubtful = false;
				return 0;
			}
			if (fde->start < lowest)
				lowest = fde->start;
		} else if (fde_covers(fde, pc)) {
			*doubtful = lowest_end != (unspool_addr)-1;
			if (fde->start + fde->size < lowest_end) {
				lowest_end = fde->start + fde->size;
				at_zero = offset;
			}
		}
	}

	if (!HAS_DEBUG_FRAME || lowest_end > lowest || lowest_end == (unspool_addr)-1)
		return miss;
	*doubtful |= lowest - lowest_end >= MAX_PADDING;
	return fde_parse(fde, &at_zero);
}

static SLOW_PATH stop_t scan_section(struct fde *fde, const struct unspool_bytes *bytes,
				     unspool_addr pc, bool *doubtful)
{
	fde_open(fde, fde->space, fde->section.module, bytes);
	return scan(fde, pc, doubtful);
}

INTERNAL stop_t fde_find(struct fde *fde, const struct unspool_space *space,
			 const struct unspool_module *module, unspool_addr pc, bool *doubtful)
{
	stop_t stop = UNSPOOL_STOP_NO_RULE, second;
	size_t offset;
	bool indexed, searched;

	*doubtful = false;
	fde_open(fde, space, module, &module->eh_frame);
	searched = indexed = HAS_FDE_INDEX && search_index(&fde->section, pc, &offset);
	if (!indexed) {
		searched = search_header(fde, pc, &offset);
		fde->section.bytes = &module->eh_frame;
	}
	/* Either gives the nearest FDE, which is believed only if it covers the PC. */
	if (searched) {
		stop = fde_parse(fde, &offset);
		if (!stop && !fde_covers(fde, pc)) {
			/* A header may put an empty FDE after a real one at the same address. */
			searched = fde->size != 0;
			stop = UNSPOOL_STOP_NO_RULE;
		}
	}
	if (!searched)
		stop = scan_section(fde, &module->eh_frame, pc, doubtful);
	if (!stop || indexed || !bytes_size(&module->debug_frame))
		return stop;
	if (!HAS_DEBUG_FRAME)
		return UNSPOOL_STOP_CONFIGURED_OUT;
	second = scan_section(fde, &module->debug_frame, pc, doubtful);
	return second == UNSPOOL_STOP_NO_RULE ? stop : second;
}

INTERNAL NOINLINE FLATTEN stop_t dwarf_rule(const struct unspool_space *space,
					    const struct unspool_module *module, unspool_addr pc,
					    struct rule *rule)
{
	struct fde fde;
	bool doubtful;
	stop_t stop = fde_find(&fde, space, module, pc, &doubtful);

	if (stop)
		return stop;
	stop = fde_rule(&fde, pc, rule);
	rule->caller.unsure = doubtful;
	return stop;
}
