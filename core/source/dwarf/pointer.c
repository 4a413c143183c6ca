// SPDX-License-Identifier: MIT
/* The DW_EH_PE encodings of addresses. */
#include "dwarf.h"

INTERNAL unsigned pointer_size(uint8_t encoding)
{
	unsigned format = encoding & DW_EH_PE_FORMAT & ~DW_EH_PE_signed;

	if (format == DW_EH_PE_absptr)
		return UNSPOOL_ADDR_SIZE;
	return format >= DW_EH_PE_udata2 && format <= DW_EH_PE_udata8 ? 1U << (format - 1) : 0;
}

INTERNAL NOINLINE unspool_addr read_pointer(const struct section *section, struct reader *r,
					    uint8_t encoding, unspool_addr function)
{
	const struct unspool_module *module = section->module;
	unspool_addr here = bytes_address(section->bytes, r->at), base = module->bias;
	unsigned size = pointer_size(encoding);
	bool is_signed = encoding & DW_EH_PE_signed;

	switch (encoding & DW_EH_PE_BASE) {
	case DW_EH_PE_absptr:
		break;
	case DW_EH_PE_pcrel:
		base = here;
		break;
	case DW_EH_PE_textrel:
		base = module->text.start;
		break;
	case DW_EH_PE_datarel:
		base = section->bytes == &module->eh_frame_hdr
			       ? bytes_address(section->bytes, section->bytes->start)
			       : module->data_base;
		break;
	case DW_EH_PE_funcrel:
		base = function;
		break;
	case DW_EH_PE_aligned:
		reader_take(r, -here & (WORD_SIZE - 1));
		break;
	default:
		reader_fail(r);
	}

	if (size)
		return base + read_sized(r, size, is_signed);
	if ((encoding & DW_EH_PE_FORMAT & ~DW_EH_PE_signed) != DW_EH_PE_uleb128)
		reader_fail(r);
	return base + read_long_leb(r, is_signed);
}
