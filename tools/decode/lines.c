// SPDX-License-Identifier: MIT
/*
 * Line programs: DWARF 5, 6.2. libdw sorts the rows of all sequences together, which mixes those of
 * discarded functions into the code that really is at low addresses, as in most flash.
 */
#include <dwarf.h>

#include "places.h"

#define LENGTH_IS_64_BITS 0xffffffffU
#define LAST_OPCODE	  255

struct line_machine {
	const uint8_t *at, *end;

	unsigned unit, range, opcode_base;
	int line_base;
	const uint8_t *operand_counts;

	struct line_row row;  /* .start is the address register */
	struct line_row last; /* waits for its end */
	uint64_t first_address;
	unsigned first_row;
	bool in_sequence;
};

static uint64_t fixed(struct line_machine *m, size_t size)
{
	uint64_t value = 0;

	size = MIN(size, (size_t)(m->end - m->at));
	memcpy(&value, m->at, MIN(size, sizeof(value)));
	m->at += size;
	return GUINT64_FROM_LE(value);
}

static uint64_t leb(struct line_machine *m, bool is_signed)
{
	uint64_t value = 0, byte = 0x80;
	unsigned shift = 0;

	for (; byte & 0x80; shift += 7) {
		byte = fixed(m, 1);
		value |= shift < 64 ? (byte & 0x7f) << shift : 0;
	}
	return is_signed && byte & 0x40 && shift < 64 ? value | UINT64_MAX << shift : value;
}

static bool read_header(struct line_machine *m)
{
	uint64_t length = fixed(m, 4), header_length;
	size_t offset_size = length == LENGTH_IS_64_BITS ? 8 : 4;
	const uint8_t *program;
	unsigned version;

	if (offset_size == 8)
		length = fixed(m, 8);
	if (length > (size_t)(m->end - m->at))
		return false;
	m->end = m->at + length;
	version = (unsigned)fixed(m, 2);
	fixed(m, version >= 5 ? 2 : 0); /* the sizes of an address and a segment */
	header_length = fixed(m, offset_size);
	if (version < 2 || version > 5 || header_length > (size_t)(m->end - m->at))
		return false;
	program = m->at + header_length;

	m->unit = (unsigned)fixed(m, 1);
	fixed(m, version >= 4 ? 2 : 1); /* operations in an instruction, and default_is_stmt */
	m->line_base = (int)(fixed(m, 1) ^ 0x80) - 0x80;
	m->range = (unsigned)fixed(m, 1);
	m->opcode_base = (unsigned)fixed(m, 1);
	m->operand_counts = m->at;
	m->at = program;
	return m->range && program - m->operand_counts >= (ptrdiff_t)m->opcode_base - 1;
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
	uint64_t size = leb(m, false), opcode = size ? fixed(m, 1) : 0;
	uint64_t operand = size ? fixed(m, size - 1) : 0;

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
		m->row.start += m->unit * leb(m, false);
		break;
	case DW_LNS_advance_line:
		m->row.line += (unsigned)leb(m, true);
		break;
	case DW_LNS_set_file:
		m->row.file = (unsigned)leb(m, false);
		break;
	case DW_LNS_const_add_pc:
		m->row.start += m->unit * ((LAST_OPCODE - m->opcode_base) / m->range);
		break;
	case DW_LNS_fixed_advance_pc:
		m->row.start += fixed(m, 2);
		break;
	default:
		for (unsigned n = m->operand_counts[opcode - 1]; n; n--)
			leb(m, false);
	}
}

bool is_discarded(const struct image *image, uint64_t start, uint64_t end)
{
	const struct symbol *first = image_function(image, 0),
			    *last = image_function(image, end - 1);

	if (start)
		return !ranges_find(image->code, start);
	return !first || !first->function || !last || last->end != end;
}

GArray *line_rows(const struct image *image, const uint8_t *program, size_t size)
{
	struct line_machine machine = { .at = program, .end = program + size }, *m = &machine;
	GArray *rows = array_of(struct line_row);

	if (!read_header(m))
		return rows;
	start_sequence(m);
	while (m->at < m->end) {
		unsigned opcode = (unsigned)fixed(m, 1);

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
	return rows;
}
