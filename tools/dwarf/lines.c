// SPDX-License-Identifier: MIT
/*
 * Line programs: DWARF 5, 6.2. Each sequence is judged apart, since those of discarded functions
 * lie on top of the code that really is at low addresses, as in most flash.
 */
#include "../base/path.h"
#include "dwarf.h"

#define LAST_OPCODE 255

enum {
	DW_LNS_copy = 1,
	DW_LNS_advance_pc = 2,
	DW_LNS_advance_line = 3,
	DW_LNS_set_file = 4,
	DW_LNS_const_add_pc = 8,
	DW_LNS_fixed_advance_pc = 9,

	DW_LNE_end_sequence = 1,
	DW_LNE_set_address = 2,

	DW_LNCT_path = 1,
	DW_LNCT_directory_index = 2,
	DW_LNCT_MD5 = 5,
};

struct line_machine {
	struct dwarf_reader code;

	unsigned unit, range, opcode_base;
	int line_base;
	const uint8_t *operand_counts;

	struct line_row row;  /* .start is the address register */
	struct line_row last; /* waits for its end */
	uint64_t first_address;
	unsigned first_row;
	bool in_sequence;
};

/* A folder or a file, as the header lists it. */
struct listed {
	const char *name;
	uint64_t folder;
	const uint8_t *md5;
};

/* Before DWARF 5 a list ends with an empty name, and its first item is number 1. */
static void read_old_list(struct dwarf_reader *header, bool of_files, GArray *list)
{
	struct listed item = { 0 };

	g_array_append_val(list, item);
	while ((item.name = dwarf_text(header)) && *item.name) {
		if (of_files) {
			item.folder = dwarf_uleb(header);
			dwarf_uleb(header); /* the time */
			dwarf_uleb(header); /* the size */
		}
		g_array_append_val(list, item);
	}
}

static struct listed read_item(const struct dwarf_unit *unit, struct dwarf_reader *header,
			       struct dwarf_reader format, uint64_t fields)
{
	struct listed item = { 0 };

	while (fields--) {
		uint64_t content = dwarf_uleb(&format);
		struct dwarf_value value = dwarf_read_value(unit, header, dwarf_uleb(&format), 0);

		if (content == DW_LNCT_path)
			item.name = dwarf_string(unit, value);
		if (content == DW_LNCT_directory_index)
			item.folder = value.number;
		if (content == DW_LNCT_MD5 && value.class == VALUE_BYTES &&
		    value.number == DWARF_MD5_SIZE)
			item.md5 = value.bytes;
	}
	return item;
}

static void read_list(const struct dwarf_unit *unit, struct dwarf_reader *header, GArray *list)
{
	uint64_t fields = dwarf_fixed(header, 1), count;
	struct dwarf_reader format = *header;

	for (uint64_t n = 0; n < 2 * fields; n++)
		dwarf_uleb(header);
	count = dwarf_uleb(header);
	/* A name takes a byte at least, which bounds a damaged count. */
	for (count = MIN(count, (uint64_t)(header->end - header->at)); count; count--) {
		struct listed item = read_item(unit, header, format, fields);

		g_array_append_val(list, item);
	}
}

static void read_files(const struct dwarf_unit *unit, struct dwarf_reader *header, GArray *files)
{
	g_autoptr(GArray) folders = array_of(struct listed), names = array_of(struct listed);

	if (unit->version < 5) {
		read_old_list(header, false, folders);
		read_old_list(header, true, names);
	} else {
		read_list(unit, header, folders);
		read_list(unit, header, names);
	}
	for_each_in(struct listed, item, names) {
		const char *folder =
			item->folder < folders->len
				? g_array_index(folders, struct listed, item->folder).name
				: NULL;
		struct line_file file = { item->name ? path_join(folder, item->name) : NULL,
					  item->md5 };

		g_array_append_val(files, file);
	}
}

/* @unit is a copy, since a table has its own version and size of offsets. */
static bool read_header(struct line_machine *m, struct dwarf_unit unit, GArray *files)
{
	struct dwarf_reader header;
	uint64_t size;

	unit.offset_size = dwarf_enter_unit(&m->code);
	unit.version = (unsigned)dwarf_fixed(&m->code, 2);
	dwarf_skip(&m->code, unit.version >= 5 ? 2 : 0); /* the sizes of an address and a segment */
	size = dwarf_fixed(&m->code, unit.offset_size);
	header = dwarf_reader_at((struct span){ dwarf_skip(&m->code, size), size, 0 }, 0);

	m->unit = (unsigned)dwarf_fixed(&header, 1);
	/* The operations in an instruction, and default_is_stmt. */
	dwarf_skip(&header, unit.version >= 4 ? 2 : 1);
	m->line_base = (int)(dwarf_fixed(&header, 1) ^ 0x80) - 0x80;
	m->range = (unsigned)dwarf_fixed(&header, 1);
	m->opcode_base = (unsigned)dwarf_fixed(&header, 1);
	m->operand_counts = dwarf_skip(&header, m->opcode_base - 1);
	if (!m->operand_counts || !m->range || unit.version < 2 || unit.version > 5)
		return false;
	read_files(&unit, &header, files);
	return true;
}

static void emit_row(struct line_machine *m, GArray *rows)
{
	if (!m->in_sequence) {
		m->first_address = m->row.start;
		m->first_row = rows->len;
	} else if (m->row.start > m->last.start) {
		m->last.end = m->row.start;
		g_array_append_val(rows, m->last);
	}
	m->in_sequence = true;
	m->last = m->row;
}

static void start_sequence(struct line_machine *m)
{
	m->row = (struct line_row){ .file = 1, .line = 1 };
	m->in_sequence = false;
}

static void run_extended(struct line_machine *m, const struct image *image, GArray *rows)
{
	uint64_t size = dwarf_uleb(&m->code), opcode = size ? dwarf_fixed(&m->code, 1) : 0;
	uint64_t operand = size ? dwarf_fixed(&m->code, (unsigned)size - 1) : 0;

	if (opcode == DW_LNE_set_address)
		m->row.start = operand;
	if (opcode != DW_LNE_end_sequence)
		return;
	emit_row(m, rows);
	if (is_discarded(image, m->first_address, m->row.start))
		g_array_set_size(rows, m->first_row);
	start_sequence(m);
}

static void run_standard(struct line_machine *m, unsigned opcode, GArray *rows)
{
	switch (opcode) {
	case DW_LNS_copy:
		emit_row(m, rows);
		break;
	case DW_LNS_advance_pc:
		m->row.start += m->unit * dwarf_uleb(&m->code);
		break;
	case DW_LNS_advance_line:
		m->row.line += (unsigned)dwarf_sleb(&m->code);
		break;
	case DW_LNS_set_file:
		m->row.file = (unsigned)dwarf_uleb(&m->code);
		break;
	case DW_LNS_const_add_pc:
		m->row.start += m->unit * ((LAST_OPCODE - m->opcode_base) / m->range);
		break;
	case DW_LNS_fixed_advance_pc:
		m->row.start += dwarf_fixed(&m->code, 2);
		break;
	default:
		for (unsigned n = m->operand_counts[opcode - 1]; n; n--)
			dwarf_uleb(&m->code);
	}
}

static void run(struct line_machine *m, const struct image *image, GArray *rows)
{
	start_sequence(m);
	while (m->code.at < m->code.end) {
		unsigned opcode = (unsigned)dwarf_fixed(&m->code, 1);

		if (!opcode) {
			run_extended(m, image, rows);
		} else if (opcode < m->opcode_base) {
			run_standard(m, opcode, rows);
		} else {
			opcode -= m->opcode_base;
			m->row.start += m->unit * (opcode / m->range);
			m->row.line += (unsigned)m->line_base + opcode % m->range;
			emit_row(m, rows);
		}
	}
	ranges_sort(rows);
}

static void file_clear(void *file)
{
	g_free(((struct line_file *)file)->path);
}

struct line_table dwarf_lines(const struct image *image, const struct dwarf_unit *unit)
{
	struct line_table table = { array_of(struct line_file), array_of(struct line_row) };
	struct dwarf_value offset = unit->root.values[AT_STMT_LIST];
	struct line_machine machine = {
		.code = dwarf_reader_at(unit->dwarf->sections[DEBUG_LINE], offset.number),
	};

	g_array_set_clear_func(table.files, file_clear);
	if (offset.class && read_header(&machine, *unit, table.files))
		run(&machine, image, table.rows);
	return table;
}
