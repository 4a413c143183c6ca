// SPDX-License-Identifier: MIT
/* Numbers, pointers and records. Instructions are in cfi-program.c. */
#include <dwarf.h>

#include "cfi.h"
#include "test.h"

#define WIDE_LENGTH 0xffffffff
#define PERSONALITY 0x1234 /* any values will do, as no walk uses them */
#define LSDA	    0x5678

void cfi_fixed(struct cfi *cfi, uint64_t value, unsigned size)
{
	assert_true(cfi->size + size <= CFI_MAX_BYTES);
	for (; size; size--, value >>= 8)
		cfi->bytes[cfi->size++] = (uint8_t)value;
}

void cfi_uleb(struct cfi *cfi, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		cfi_fixed(cfi, value | 0x80, 1);
	cfi_fixed(cfi, value, 1);
}

void cfi_sleb(struct cfi *cfi, int64_t value)
{
	for (; value < -0x40 || value >= 0x40; value >>= 7)
		cfi_fixed(cfi, value | 0x80, 1);
	cfi_fixed(cfi, value & 0x7f, 1);
}

static uint8_t encoding_byte(const char *encoding)
{
	/* clang-format off */
#define PE(name) { #name, DW_EH_PE_##name }
	static const struct { const char *name; uint8_t bits; } parts[] = {
		PE(uleb128), PE(udata2), PE(udata4), PE(udata8), PE(signed), PE(sleb128),
		PE(sdata2), PE(sdata4), PE(sdata8), PE(pcrel), PE(textrel), PE(datarel),
		PE(funcrel), PE(aligned), PE(indirect), PE(omit),
	};
	/* clang-format on */
	uint8_t byte = DW_EH_PE_absptr;

	for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
		if (strstr(encoding, parts[i].name))
			byte |= parts[i].bits;
	return byte;
}

static void put_formatted(struct cfi *cfi, uint8_t encoding, uint64_t value)
{
	unsigned format = encoding & 0x0f, width = format & ~DW_EH_PE_signed;

	if (format == DW_EH_PE_uleb128)
		cfi_uleb(cfi, value);
	else if (format == DW_EH_PE_sleb128)
		cfi_sleb(cfi, (int64_t)value);
	else
		cfi_fixed(cfi, value, width ? 1U << (width - 1) : cfi->address_size);
}

void cfi_pointer(struct cfi *cfi, const char *encoding, uint64_t value)
{
	uint8_t byte = encoding_byte(encoding);

	if (byte == DW_EH_PE_omit)
		return;
	switch (byte & 0x70) {
	case DW_EH_PE_pcrel:
		value -= cfi->address + cfi->size;
		break;
	case DW_EH_PE_textrel:
		value -= cfi->text_base;
		break;
	case DW_EH_PE_datarel:
		value -= cfi->data_base;
		break;
	case DW_EH_PE_aligned:
		cfi_fixed(cfi, 0, -(cfi->address + cfi->size) % cfi->address_size);
	}
	put_formatted(cfi, byte, value);
}

void cfi_extend_record(struct cfi *cfi)
{
	size_t field = cfi->record + (cfi->cie.wide ? 4 : 0), width = cfi->cie.wide ? 8 : 4;
	uint64_t length = cfi->size - field - width;

	memcpy(cfi->bytes + field, &length, width);
}

static void begin_record(struct cfi *cfi)
{
	cfi->record = cfi->size;
	if (cfi->cie.wide)
		cfi_fixed(cfi, WIDE_LENGTH, 4);
	cfi_fixed(cfi, 0, cfi->cie.wide ? 8 : 4);
}

/* The LSB keeps the field at four bytes in a 64-bit record. DWARF widens it. */
static unsigned id_size(const struct cfi *cfi)
{
	return cfi->cie.wide && cfi->debug_frame ? 8 : 4;
}

static void put_cie_augmentation(struct cfi *cfi)
{
	const struct cfi_cie *cie = &cfi->cie;
	size_t length = cfi->size;

	cfi_fixed(cfi, 0, 1);
	for (const char *letter = cie->augmentation; *letter; letter++) {
		if (*letter == 'R')
			cfi_fixed(cfi, encoding_byte(cie->encoding), 1);
		if (*letter == 'L')
			cfi_fixed(cfi, encoding_byte(cie->lsda), 1);
		if (*letter == 'P') {
			cfi_fixed(cfi, encoding_byte(cie->personality), 1);
			cfi_pointer(cfi, cie->personality, PERSONALITY);
		}
	}
	cfi->bytes[length] = (uint8_t)(cfi->size - length - 1);
}

static struct cfi_cie with_defaults(const struct cfi *cfi, struct cfi_cie cie)
{
	cie.version = cie.version ?: 1;
	cie.augmentation = cie.augmentation ?: cfi->debug_frame ? "" : "zR";
	cie.encoding = strchr(cie.augmentation, 'R') ? cie.encoding ?: "pcrel sdata4" : "absptr";
	cie.personality = cie.personality ?: "udata4";
	cie.lsda = cie.lsda ?: "udata4";
	cie.code_factor = cie.code_factor ?: 1;
	cie.data_factor = cie.data_factor ?: -(int)cfi->address_size;
	cie.return_register = cie.return_register ?: cfi->return_register;
	return cie;
}

void cfi_begin_cie(struct cfi *cfi, struct cfi_cie cie)
{
	cfi->cie = cie = with_defaults(cfi, cie);
	cfi->cie_offset = cfi->size;
	begin_record(cfi);
	cfi_fixed(cfi, cfi->debug_frame ? DW_CIE_ID_64 : 0, id_size(cfi));
	cfi_fixed(cfi, cie.version, 1);
	for (size_t i = 0; i <= strlen(cie.augmentation); i++)
		cfi_fixed(cfi, cie.augmentation[i], 1);
	if (cie.version >= 4) {
		cfi_fixed(cfi, cfi->address_size, 1);
		cfi_fixed(cfi, 0, 1); /* the size of a segment selector */
	}
	cfi_uleb(cfi, cie.code_factor);
	cfi_sleb(cfi, cie.data_factor);
	if (cie.version == 1)
		cfi_fixed(cfi, cie.return_register, 1);
	else
		cfi_uleb(cfi, cie.return_register);
	if (cie.augmentation[0] == 'z')
		put_cie_augmentation(cfi);
	cfi_extend_record(cfi);
}

static uint64_t cie_pointer(const struct cfi *cfi)
{
	if (!cfi->debug_frame)
		return cfi->size - cfi->cie_offset;
	return cfi->cie_offset + (cfi->cie_addresses ? cfi->address : 0);
}

void cfi_fde(struct cfi *cfi, uint64_t start, uint64_t size)
{
	assert_true(cfi->fde_count < CFI_MAX_FDES);
	cfi->fdes[cfi->fde_count++] = (struct cfi_entry){ start, cfi->address + cfi->size };
	begin_record(cfi);
	cfi_fixed(cfi, cie_pointer(cfi), id_size(cfi));
	cfi_pointer(cfi, cfi->cie.encoding, start);
	put_formatted(cfi, encoding_byte(cfi->cie.encoding), size);
	if (cfi->cie.augmentation[0] == 'z') {
		size_t length = cfi->size;

		cfi_fixed(cfi, 0, 1);
		if (strchr(cfi->cie.augmentation, 'L'))
			cfi_pointer(cfi, cfi->cie.lsda, LSDA);
		cfi->bytes[length] = (uint8_t)(cfi->size - length - 1);
	}
	cfi_extend_record(cfi);
}

static int by_start(const void *a, const void *b)
{
	const struct cfi_entry *left = a, *right = b;

	return (left->start > right->start) - (left->start < right->start);
}

void cfi_header(struct cfi *header, const struct cfi *eh_frame, const char *encoding)
{
	const char *count = strcmp(encoding, "omit") ? "udata4" : "omit";

	header->size = 0;
	header->address_size = eh_frame->address_size;
	header->text_base = eh_frame->text_base;
	header->data_base = header->address;
	header->fde_count = eh_frame->fde_count;
	memcpy(header->fdes, eh_frame->fdes, sizeof(header->fdes));
	qsort(header->fdes, header->fde_count, sizeof(header->fdes[0]), by_start);

	cfi_fixed(header, 1, 1); /* the version */
	cfi_fixed(header, encoding_byte("pcrel sdata4"), 1);
	cfi_fixed(header, encoding_byte(count), 1);
	cfi_fixed(header, encoding_byte(encoding), 1);
	cfi_pointer(header, "pcrel sdata4", eh_frame->address);
	cfi_pointer(header, count, header->fde_count);
	for (size_t i = 0; i < header->fde_count; i++) {
		cfi_pointer(header, encoding, header->fdes[i].start);
		cfi_pointer(header, encoding, header->fdes[i].address);
	}
}
