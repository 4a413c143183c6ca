// SPDX-License-Identifier: MIT
/*
 * CIEs and FDEs. Both begin with a length and an ID, which tells them apart:
 *
 *			a CIE's ID	an FDE's ID
 *	.eh_frame	0		the distance back from the ID to its CIE
 *	.debug_frame	all ones	the offset of its CIE in the section
 */
#include "dwarf.h"

#define LENGTH_IS_64_BIT 0xffffffffU

/* What a record is if it is not an FDE. */
#define RECORD_CIE   0xffffffffU
#define RECORD_EMPTY 0xfffffffeU /* a terminator, or padding */
#define RECORD_BAD   0xfffffffdU

static size_t section_offset(const struct section *section, const uint8_t *at)
{
	return (uintptr_t)at - (uintptr_t)section->bytes->start;
}

/*
 * Leaves @r on what follows the ID of the record at @offset, or fails it. Returns the place of an
 * FDE's CIE, or RECORD_CIE, RECORD_EMPTY or RECORD_BAD.
 */
static uint32_t open_record(const struct section *section, size_t offset, struct reader *r)
{
	enum {
		NARROW_HEADER = 4,
		WIDE_HEADER = 12
	};
	size_t left = bytes_size(section->bytes), header = NARROW_HEADER, id_size = 4;
	const uint8_t *record;
	uint32_t length, id;

	reader_fail(r);
	left = offset < left ? left - offset : 0;
	if (left < NARROW_HEADER)
		return RECORD_EMPTY;
	record = (const uint8_t *)section->bytes->start + offset;
	length = load_u32(record);
	if (RARELY(length == LENGTH_IS_64_BIT)) {
		if (left < WIDE_HEADER || load_u32(record + 8))
			return RECORD_BAD;
		length = load_u32(record + 4);
		header = WIDE_HEADER;
		id_size <<= is_debug_frame(section);
	}
	if (length > left - header || (length && length < id_size))
		return RECORD_BAD;

	r->at = r->end = record + header + length;
	if (!length)
		return RECORD_EMPTY;
	r->at = record + header + id_size;
	id = load_u32(record + header);
	if (is_debug_frame(section))
		return id;
	return id ? (uint32_t)(offset + header - id) : RECORD_CIE;
}

/* Reads the data of each letter after 'z'. */
static stop_t parse_augmentation(const struct section *section, struct cie *cie,
				 const uint8_t *letters, struct reader *data)
{
	for (; *letters; letters++) {
		uint8_t encoding;

		if (*letters == 'S') {
			cie->trap = true;
			continue;
		}
		if (*letters == 'B' || *letters == 'G') /* AArch64: the B key, and memory tags */
			continue;
		if (*letters != 'R' && *letters != 'P' && *letters != 'L')
			return UNSPOOL_STOP_UNKNOWN_CIE;

		/* Of FDE addresses, of a personality routine that follows, or of LSDA pointers. */
		encoding = read_u8(data);
		if (*letters == 'R')
			cie->encoding = encoding;
		if (*letters == 'P' && encoding != DW_EH_PE_omit)
			read_pointer(section, data, encoding, 0);
	}
	/* No toolchain keeps the address of a function outside its FDE. */
	return reader_ok(data) && !(cie->encoding & DW_EH_PE_indirect) ? 0 : UNSPOOL_STOP_BAD_TABLE;
}

static SLOW_PATH stop_t parse_cie(const struct section *section, struct cie *cie,
				  struct reader *scratch)
{
	enum {
		MAX_LETTERS = 16
	};
	struct reader *r = &cie->program;
	unspool_addr code_factor, data_factor, return_register;
	const uint8_t *letters;

	cie->version = read_u8(r);
	cie->encoding = DW_EH_PE_absptr;
	cie->trap = false;
	letters = r->at;
	while (read_u8(r))
		if (r->at - letters > MAX_LETTERS)
			return UNSPOOL_STOP_UNKNOWN_CIE;

	if (cie->version == 4) {
		/* The size of an address, then of a segment selector, which must be none. */
		unspool_addr sizes = read_fixed(r, 2);

		if (sizes != 4 && sizes != 8)
			return UNSPOOL_STOP_UNKNOWN_CIE;
		cie->encoding = sizes == 4 ? DW_EH_PE_udata4 : DW_EH_PE_udata8;
	} else if (cie->version != 1 && cie->version != 3) {
		return UNSPOOL_STOP_UNKNOWN_CIE;
	}
	code_factor = read_uleb(r);
	data_factor = read_sleb(r);
	return_register = cie->version == 1 ? read_u8(r) : read_uleb(r);
	if (!reader_ok(r) || (code_factor | (data_factor + 0x8000) | return_register) > 0xffff)
		return UNSPOOL_STOP_BAD_TABLE;
	cie->code_factor = (uint16_t)code_factor;
	cie->data_factor = (int16_t)data_factor;
	cie->return_register = (uint16_t)return_register;

	/* Without 'z' there is no data, which suits the lone 'S' of a .debug_frame. */
	cie->augmented = *letters == 'z';
	reader_split(r, cie->augmented ? read_uleb(r) : 0, scratch);
	return parse_augmentation(section, cie, letters + cie->augmented, scratch);
}

/*
 * A linker that loads .debug_frame turns its CIE offsets into link-time addresses. The first FDE
 * shows whether it has: what to subtract is the section's address, or nothing.
 */
static SLOW_PATH uint32_t debug_frame_base(const struct section *section, struct reader *r)
{
	enum {
		MAX_LEADING_BYTES = 1024
	};
	const struct unspool_bytes *bytes = section->bytes;
	uint32_t address = (uint32_t)(bytes_address(bytes, bytes->start) - section->module->bias);

	for (size_t offset = 0; offset < MAX_LEADING_BYTES;
	     offset = section_offset(section, r->end)) {
		uint32_t cie = open_record(section, offset, r);

		if (cie < RECORD_EMPTY || !reader_ok(r))
			return cie - address < offset ? address : 0;
	}
	return 0;
}

/* Uses the FDE's program as scratch. */
static APART stop_t load_cie(struct fde *fde, uint32_t id)
{
	const struct section *section = &fde->section;
	struct cie *cie = &fde->cie;
	uint32_t base = is_debug_frame(section) ? debug_frame_base(section, &cie->program) : 0;
	stop_t stop = UNSPOOL_STOP_BAD_TABLE;

	if (open_record(section, id - base, &cie->program) == RECORD_CIE)
		stop = parse_cie(section, cie, &fde->program);
	cie->offset = stop ? NO_CIE : id;
	return stop;
}

INTERNAL void fde_open(struct fde *fde, const struct unspool_space *space,
		       const struct unspool_module *module, const struct unspool_bytes *bytes)
{
	fde->space = space;
	fde->section.module = module;
	fde->section.bytes = bytes;
	fde->cie.offset = NO_CIE;
}

static void read_code_range(struct fde *fde)
{
	struct reader *r = &fde->program;
	uint8_t encoding = fde->cie.encoding;

	fde->start = read_pointer(&fde->section, r, encoding, 0);
	fde->size = read_pointer(&fde->section, r, encoding & DW_EH_PE_FORMAT, 0) -
		    fde->section.module->bias;
	/* Some linkers move a discarded function to address -1 or -2. */
	if (is_debug_frame(&fde->section) &&
	    fde->start - fde->section.module->bias >= (unspool_addr)-2)
		fde->size = 0;
}

static SLOW_PATH stop_t parse_record(struct fde *fde, size_t *offset)
{
	struct reader *r = &fde->program;
	uint32_t cie = open_record(&fde->section, *offset, r);

	*offset = reader_ok(r) ? section_offset(&fde->section, r->end) : (size_t)-1;
	if (cie >= RECORD_BAD)
		return cie == RECORD_BAD ? UNSPOOL_STOP_BAD_TABLE : UNSPOOL_STOP_NO_RULE;
	if (cie != fde->cie.offset) {
		const uint8_t *at = r->at, *end = r->end;
		stop_t stop = load_cie(fde, cie);

		if (stop)
			return stop;
		r->at = at;
		r->end = end;
	}
	read_code_range(fde);
	if (fde->cie.augmented)
		reader_take(r, read_uleb(r));
	return reader_ok(r) ? 0 : UNSPOOL_STOP_BAD_TABLE;
}

INTERNAL stop_t fde_parse(struct fde *fde, size_t *offset)
{
	if (HAS_FAST && USUALLY(parse_usual_fde(fde, offset)))
		return 0;
	return parse_record(fde, offset);
}
