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
#define PCREL_SDATA4	 (DW_EH_PE_pcrel | DW_EH_PE_sdata4)

enum record_kind {
	RECORD_BAD,
	RECORD_EMPTY,
	RECORD_CIE,
	RECORD_FDE
};

static bool is_debug_frame(const struct section *section)
{
	return section->bytes == &section->module->debug_frame;
}

static size_t section_offset(const struct section *section, const uint8_t *at)
{
	return (uintptr_t)at - (uintptr_t)section->bytes->start;
}

/* Leaves @r on what follows the ID of the record at @offset, and an FDE's CIE in @cie. */
INLINE enum record_kind open_record(const struct section *section, size_t offset, struct reader *r,
				    size_t *cie)
{
	uint32_t length, id, high = 0;
	bool wide;

	reader_open(r, section->bytes, offset);
	length = read_u32(r);
	wide = length == LENGTH_IS_64_BIT;
	if (wide) {
		length = read_u32(r);
		if (read_u32(r))
			reader_fail(r);
	}
	reader_split(r, length, r);
	if (!length && reader_ok(r))
		return RECORD_EMPTY;

	offset = section_offset(section, r->at);
	id = read_u32(r);
	if (wide && is_debug_frame(section))
		high = read_u32(r);
	if (!reader_ok(r))
		return RECORD_BAD;

	if (is_debug_frame(section)) {
		*cie = id;
		return id == 0xffffffffU && (!wide || high == id) ? RECORD_CIE : RECORD_FDE;
	}
	*cie = offset - id;
	return id ? RECORD_FDE : RECORD_CIE;
}

/* Reads the data of each letter after 'z'. */
static stop_t parse_augmentation(const struct section *section, struct cie *cie,
				 const uint8_t *letters)
{
	struct reader data;
	unspool_addr size = read_uleb(&cie->program);

	reader_split(&cie->program, size, &data);
	for (; *letters; letters++) {
		switch (*letters) {
		case 'R':
			cie->encoding = read_u8(&data);
			break;
		case 'P': { /* a personality routine, which is never followed */
			uint8_t encoding = read_u8(&data);

			if (encoding != DW_EH_PE_omit)
				read_pointer(section, &data, encoding & ~DW_EH_PE_indirect & 0xff,
					     0);
			break;
		}
		case 'L': /* the encoding of LSDA pointers */
			read_u8(&data);
			break;
		case 'S':
			cie->trap = true;
			break;
		case 'B': /* AArch64: signed with the B key */
		case 'G': /* AArch64: the frame has memory tags */
			break;
		default:
			return UNSPOOL_STOP_UNKNOWN_CIE;
		}
	}
	return reader_ok(&data) ? 0 : UNSPOOL_STOP_BAD_TABLE;
}

/* Version 4 says how wide its addresses are. */
static stop_t parse_address_size(struct cie *cie)
{
	uint8_t address_size = read_u8(&cie->program), segment_size = read_u8(&cie->program);

	if (segment_size || (address_size != 4 && address_size != 8))
		return UNSPOOL_STOP_UNKNOWN_CIE;
	cie->encoding = address_size == 4 ? DW_EH_PE_udata4 : DW_EH_PE_udata8;
	return 0;
}

static stop_t parse_cie(const struct section *section, struct cie *cie)
{
	enum {
		MAX_LETTERS = 16
	};
	struct reader *r = &cie->program;
	unspool_addr code_factor, return_register;
	const uint8_t *letters;

	cie->version = read_u8(r);
	cie->encoding = DW_EH_PE_absptr;
	cie->trap = false;
	letters = r->at;
	while (read_u8(r))
		if (r->at - letters > MAX_LETTERS)
			return UNSPOOL_STOP_UNKNOWN_CIE;
	if (!reader_ok(r))
		return UNSPOOL_STOP_BAD_TABLE;

	if (cie->version != 1 && cie->version != 3 &&
	    (cie->version != 4 || parse_address_size(cie)))
		return UNSPOOL_STOP_UNKNOWN_CIE;
	code_factor = read_uleb(r);
	cie->data_factor = (int32_t)read_sleb(r);
	return_register = cie->version == 1 ? read_u8(r) : read_uleb(r);
	if (!reader_ok(r) || (code_factor | return_register) > 0xffff)
		return UNSPOOL_STOP_BAD_TABLE;
	cie->code_factor = (uint16_t)code_factor;
	cie->return_register = (uint16_t)return_register;

	cie->augmented = *letters == 'z';
	if (cie->augmented)
		return parse_augmentation(section, cie, letters + 1);
	/* Assemblers mark a trap frame in .debug_frame with a lone 'S'. */
	cie->trap = *letters == 'S';
	return letters[cie->trap] ? UNSPOOL_STOP_UNKNOWN_CIE : 0;
}

/*
 * A linker that loads .debug_frame turns its CIE offsets into link-time addresses. The first FDE
 * shows whether it has: what to subtract is the section's address, or nothing.
 */
static uint32_t debug_frame_base(const struct section *section, struct reader *r)
{
	enum {
		MAX_LEADING_RECORDS = 16
	};
	const struct unspool_bytes *bytes = section->bytes;
	uint32_t address = (uint32_t)(bytes_address(bytes, bytes->start) - section->module->bias);
	size_t offset = 0, cie;

	for (unsigned n = 0; n < MAX_LEADING_RECORDS; n++) {
		enum record_kind kind = open_record(section, offset, r, &cie);

		if (kind == RECORD_BAD)
			break;
		if (kind == RECORD_FDE)
			return (uint32_t)cie - address < offset ? address : 0;
		offset = section_offset(section, r->end);
	}
	return 0;
}

static NOINLINE stop_t load_cie(struct fde *fde, size_t id)
{
	struct cie *cie = &fde->cie;
	size_t offset = id;
	stop_t stop;

	cie->offset = NO_CIE;
	if (is_debug_frame(&fde->section))
		offset = (uint32_t)id - debug_frame_base(&fde->section, &cie->program);
	if (open_record(&fde->section, offset, &cie->program, &offset) != RECORD_CIE)
		return UNSPOOL_STOP_BAD_TABLE;
	stop = parse_cie(&fde->section, cie);
	if (!stop)
		cie->offset = id;
	return stop;
}

INTERNAL void fde_open(struct fde *fde, const struct unspool_space *space,
		       const struct unspool_module *module, const struct unspool_bytes *bytes)
{
	fde->section.space = space;
	fde->section.module = module;
	fde->section.bytes = bytes;
	fde->cie.offset = NO_CIE;
}

static void read_code_range(struct fde *fde)
{
	struct reader *r = &fde->program;
	uint8_t encoding = fde->cie.encoding;

	if (CONFIG_UNSPOOL_FAST && encoding == PCREL_SDATA4) {
		fde->start = bytes_address(fde->section.bytes, r->at);
		fde->start += sign_extend(read_u32(r), 32);
		fde->size = read_u32(r);
		return;
	}
	fde->start = read_pointer(&fde->section, r, encoding, 0);
	fde->size = read_pointer(&fde->section, r, encoding & DW_EH_PE_FORMAT, 0) -
		    fde->section.module->bias;
	/* Some linkers move a discarded function to address -1 or -2. */
	if (fde->start - fde->section.module->bias >= (unspool_addr)-2)
		fde->size = 0;
}

INTERNAL stop_t fde_parse(struct fde *fde, size_t *offset)
{
	struct reader *r = &fde->program;
	size_t size = bytes_size(fde->section.bytes), cie = NO_CIE;
	enum record_kind kind = open_record(&fde->section, *offset, r, &cie);

	if (kind == RECORD_BAD) {
		bool is_padding = *offset < size && size - *offset < sizeof(uint32_t);

		*offset = size;
		return is_padding ? UNSPOOL_STOP_NO_RULE : UNSPOOL_STOP_BAD_TABLE;
	}
	*offset = section_offset(&fde->section, r->end);
	if (kind != RECORD_FDE)
		return UNSPOOL_STOP_NO_RULE;

	if (cie != fde->cie.offset || cie == NO_CIE) {
		stop_t stop = load_cie(fde, cie);

		if (stop)
			return stop;
	}
	read_code_range(fde);
	if (fde->cie.augmented)
		reader_take(r, read_uleb(r));
	return reader_ok(r) ? 0 : UNSPOOL_STOP_BAD_TABLE;
}
