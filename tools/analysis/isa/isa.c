// SPDX-License-Identifier: MIT
/* What the decoders share. */
#include <string.h>

#include <capstone.h>
#include <gelf.h>

#include "isa.h"

/* Zcmp takes over other instructions' encodings. The attributes list an image's extensions. */
static bool uses_zcmp(Elf *elf)
{
	static const char extension[] = "_zcmp";
	enum {
		RISCV_ATTRIBUTES = SHT_LOPROC + 3
	};
	Elf_Scn *section = NULL;
	GElf_Shdr header;

	while ((section = elf_nextscn(elf, section))) {
		const Elf_Data *data;

		if (!gelf_getshdr(section, &header) || header.sh_type != RISCV_ATTRIBUTES)
			continue;
		data = elf_getdata(section, NULL);
		return data && data->d_buf &&
		       memmem(data->d_buf, data->d_size, extension, strlen(extension));
	}
	return false;
}

const struct isa *isa_of(const struct image *image)
{
	switch (image->target->machine) {
	case EM_ARM:
		return &isa_thumb;
	case EM_RISCV:
		return &isa_riscv[image->target->address_size == 8][uses_zcmp(image->elf)];
	case EM_AARCH64:
		return &isa_aarch64;
	default:
		g_assert(image->target->machine == EM_X86_64);
		return &isa_x86_64;
	}
}

void isa_decode(const struct isa *isa, const uint8_t *bytes, size_t size, uint64_t address,
		bool predicated, struct insn *insn)
{
	memset(insn, 0, offsetof(struct insn, ops));
	insn->address = address;
	insn->predicated = predicated;
	insn->flow = FLOW_NEXT;
	insn->via = insn->link = REG_ZERO;
	if (size)
		isa->decode(isa, bytes, size, insn);
	if (!insn->length || insn->flow == FLOW_UNKNOWN) {
		insn->flow = FLOW_UNKNOWN;
		insn->length = MAX(insn->length, 1);
		insn->op_count = 0;
	}
}

char *capstone_text(int arch, int mode, const uint8_t *bytes, const struct insn *insn)
{
	char *text = NULL;
	cs_insn *found;
	csh handle;

	if (cs_open(arch, mode, &handle) != CS_ERR_OK)
		return NULL;
	if (cs_disasm(handle, bytes, insn->length, insn->address, 1, &found)) {
		text = g_strchomp(g_strdup_printf("%s %s", found->mnemonic, found->op_str));
		cs_free(found, 1);
	}
	cs_close(&handle);
	return text;
}

enum condition arm_condition(unsigned field)
{
	enum {
		EQ,
		NE,
		HS,
		LO,
		HI = 8,
		LS
	};
	static const uint8_t conditions[16] = {
		[EQ] = IF_EQUAL, [NE] = IF_NOT_EQUAL, [HS] = IF_NOT_BELOW,
		[LO] = IF_BELOW, [HI] = IF_ABOVE,     [LS] = IF_NOT_ABOVE,
	};

	return conditions[field];
}
