// SPDX-License-Identifier: MIT
/* Finding the FDE for a PC: by the caller's index, by .eh_frame_hdr, or by a scan. */
#include "dwarf.h"

#define DATAREL_SDATA4 (DW_EH_PE_datarel | DW_EH_PE_sdata4)

/* A scan of more would stall a crash. Such a section needs a header or an index. */
#define MAX_SCAN_BYTES (16UL << 20)

/* Sorted pairs of a function's address and its FDE's. */
struct search_table {
	const uint8_t *entries;
	size_t count;
	unspool_addr base; /* of DATAREL_SDATA4 entries */
	uint8_t encoding;
	unsigned entry_shift; /* log2 of the size of a pair */
};

static unspool_addr table_field(const struct section *header, const struct search_table *table,
				const uint8_t *field)
{
	struct reader r;

	if (table->encoding == DATAREL_SDATA4)
		return table->base + sign_extend(load_u32(field), 32);
	r.at = field;
	r.end = field + pointer_size(table->encoding);
	return read_pointer(header, &r, table->encoding, 0);
}

/* The second field of the last pair at or below @pc, or of the first pair. */
static const uint8_t *table_search(const struct section *header, const struct search_table *table,
				   unspool_addr pc)
{
	const uint8_t *low = table->entries;

	for (size_t count = table->count; count > 1; count -= count / 2) {
		const uint8_t *middle = low + (count / 2 << table->entry_shift);

		low = table_field(header, table, middle) <= pc ? middle : low;
	}
	return low + (1U << table->entry_shift) / 2;
}

/* False if there is no header, or it has no table that can be searched, or it is another's. */
static bool open_header(const struct section *header, struct search_table *table)
{
	const struct unspool_module *module = header->module;
	uint8_t pointer_encoding, count_encoding;
	unspool_addr count;
	unsigned size;
	struct reader r;

	reader_open(&r, header->bytes, 0);
	table->base = bytes_address(header->bytes, r.at);
	if (read_u8(&r) != 1)
		return false;
	pointer_encoding = read_u8(&r);
	count_encoding = read_u8(&r);
	table->encoding = read_u8(&r);
	if (read_pointer(header, &r, pointer_encoding, 0) !=
	    bytes_address(&module->eh_frame, module->eh_frame.start))
		return false;
	count = read_pointer(header, &r, count_encoding, 0) - module->bias;

	size = pointer_size(table->encoding);
	table->entry_shift = size / 4 + 2;
	table->entries = r.at;
	table->count = (size_t)count;
	return size && table->encoding < DW_EH_PE_funcrel && count &&
	       count <= reader_left(&r) >> table->entry_shift;
}

/* An entry of a table is believed only as far as the FDE agrees. */
static stop_t try_fde(struct fde *fde, size_t offset, unspool_addr pc)
{
	stop_t stop = fde_parse(fde, &offset);

	return stop || fde_covers(fde, pc) ? stop : UNSPOOL_STOP_NO_RULE;
}

/*
 * Functions that the linker discarded leave FDEs at address 0, on top of any code there. So an FDE
 * at 0 is used only for a PC below all other FDEs, and only if it ends before they begin. It is
 * beyond doubt if it is the only such FDE and reaches up to them.
 */
static NOINLINE stop_t scan(struct fde *fde, unspool_addr pc, bool *doubtful)
{
	enum {
		MAX_PADDING = 16
	};
	size_t size = bytes_size(fde->section.bytes), at_zero = 0;
	unspool_addr lowest = fde->section.module->text.end, shortest = (unspool_addr)-1;
	unsigned rivals = 0;
	stop_t miss = UNSPOOL_STOP_NO_RULE;

	for (size_t offset = 0, next = 0; offset < size; offset = next) {
		stop_t stop = fde_parse(fde, &next);

		if (offset >= MAX_SCAN_BYTES)
			return UNSPOOL_STOP_TABLE_LIMIT;
		if (stop) {
			miss = stop == UNSPOOL_STOP_NO_RULE ? miss : stop;
		} else if (!fde_may_be_dead(fde)) {
			if (fde_covers(fde, pc))
				return 0;
			if (fde->start < lowest)
				lowest = fde->start;
		} else if (fde_covers(fde, pc)) {
			rivals++;
			if (fde->size < shortest) {
				shortest = fde->size;
				at_zero = offset;
			}
		}
	}

	if (!rivals || fde->section.module->bias + shortest > lowest)
		return miss;
	/* Only .debug_frame keeps such FDEs: linkers remove them from .eh_frame. */
	*doubtful = fde->section.bytes == &fde->section.module->debug_frame &&
		    (rivals > 1 || lowest - fde->section.module->bias - shortest >= MAX_PADDING);
	return try_fde(fde, at_zero, pc);
}

/* False if the index cannot answer: it lists no FDE at address 0, and none far from the text. */
static NOINLINE bool search_index(struct fde *fde, unspool_addr pc, size_t *offset)
{
	const struct unspool_module *module = fde->section.module;
	struct search_table table;
	uint32_t place;

	table.entries = module->index.start;
	table.count = bytes_size(&module->index) / (2 * sizeof(uint32_t));
	table.base = module->text.start;
	table.encoding = DATAREL_SDATA4;
	table.entry_shift = 3;
	if (!table.count || pc - table.base > INDEX_MAX_OFFSET ||
	    pc < table_field(NULL, &table, table.entries))
		return false;

	place = load_u32(table_search(NULL, &table, pc));
	fde->section.bytes = place & INDEX_DEBUG_FRAME ? &module->debug_frame : &module->eh_frame;
	*offset = place & INDEX_MAX_OFFSET;
	return true;
}

static NOINLINE bool search_header(struct fde *fde, unspool_addr pc, size_t *offset)
{
	struct section *section = &fde->section;
	const struct unspool_bytes *eh_frame = &section->module->eh_frame;
	struct search_table table;
	bool usable;

	section->bytes = &section->module->eh_frame_hdr;
	usable = open_header(section, &table);
	if (usable)
		*offset = (size_t)(table_field(section, &table, table_search(section, &table, pc)) -
				   bytes_address(eh_frame, eh_frame->start));
	section->bytes = eh_frame;
	return usable;
}

INTERNAL stop_t fde_find(struct fde *fde, const struct unspool_space *space,
			 const struct unspool_module *module, unspool_addr pc, bool *doubtful)
{
	size_t offset;
	stop_t stop, second;

	*doubtful = false;
	fde_open(fde, space, module, &module->eh_frame);
	if (search_index(fde, pc, &offset))
		return try_fde(fde, offset, pc);

	stop = search_header(fde, pc, &offset) ? try_fde(fde, offset, pc) : scan(fde, pc, doubtful);
	if (!stop)
		return 0;
	fde_open(fde, space, module, &module->debug_frame);
	second = scan(fde, pc, doubtful);
	return second == UNSPOOL_STOP_NO_RULE ? stop : second;
}

INTERNAL NOINLINE stop_t dwarf_rule(const struct unspool_space *space,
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
