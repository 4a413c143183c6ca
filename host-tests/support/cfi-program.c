// SPDX-License-Identifier: MIT
/* Assembles call frame instructions (DWARF 5, 7.24) and expressions (7.7.1). */
#include <ctype.h>
#include <dwarf.h>
#include <glib.h>

#include "cfi.h"
#include "test.h"

#define SEPARATORS " \t\n;,"

/*
 * Operands: u and s are LEB128, a digit is that many bytes, a is an address, p an encoded
 * pointer, { an expression, and + a number that is added to the opcode.
 */
struct opcode {
	const char *name;
	uint8_t byte;
	const char *operands;
};

/* clang-format off */
#define CFA(name, operands) { #name, DW_CFA_##name, operands }
#define OP(name, operands)  { #name, DW_OP_##name, operands }

static const struct opcode instructions[] = {
	CFA(advance_loc, "+"), CFA(offset, "+u"), CFA(restore, "+"), CFA(nop, ""),
	CFA(set_loc, "p"), CFA(advance_loc1, "1"), CFA(advance_loc2, "2"), CFA(advance_loc4, "4"),
	CFA(offset_extended, "uu"), CFA(restore_extended, "u"), CFA(undefined, "u"),
	CFA(same_value, "u"), CFA(register, "uu"), CFA(remember_state, ""), CFA(restore_state, ""),
	CFA(def_cfa, "uu"), CFA(def_cfa_register, "u"), CFA(def_cfa_offset, "u"),
	CFA(def_cfa_expression, "{"), CFA(expression, "u{"), CFA(offset_extended_sf, "us"),
	CFA(def_cfa_sf, "us"), CFA(def_cfa_offset_sf, "s"), CFA(val_offset, "uu"),
	CFA(val_offset_sf, "us"), CFA(val_expression, "u{"), CFA(MIPS_advance_loc8, "8"),
	CFA(GNU_window_save, ""), CFA(AARCH64_negate_ra_state, ""), CFA(GNU_args_size, "u"),
	CFA(GNU_negative_offset_extended, "uu"), { ".byte", 0, "+" }, { 0 },
};

static const struct opcode operations[] = {
	OP(addr, "a"), OP(deref, ""), OP(const1u, "1"), OP(const1s, "1"), OP(const2u, "2"),
	OP(const2s, "2"), OP(const4u, "4"), OP(const4s, "4"), OP(const8u, "8"), OP(const8s, "8"),
	OP(constu, "u"), OP(consts, "s"), OP(dup, ""), OP(drop, ""), OP(over, ""), OP(pick, "1"),
	OP(swap, ""), OP(rot, ""), OP(xderef, ""), OP(abs, ""), OP(and, ""), OP(div, ""),
	OP(minus, ""), OP(mod, ""), OP(mul, ""), OP(neg, ""), OP(not, ""), OP(or, ""), OP(plus, ""),
	OP(plus_uconst, "u"), OP(shl, ""), OP(shr, ""), OP(shra, ""), OP(xor, ""), OP(bra, "2"),
	OP(eq, ""), OP(ge, ""), OP(gt, ""), OP(le, ""), OP(lt, ""), OP(ne, ""), OP(skip, "2"),
	OP(regx, "u"), OP(fbreg, "s"), OP(bregx, "us"), OP(deref_size, "1"), OP(xderef_size, "1"),
	OP(nop, ""), OP(push_object_address, ""), OP(call2, "2"), OP(call4, "4"),
	OP(form_tls_address, ""), OP(call_frame_cfa, ""), { "lit", DW_OP_lit0, "+" },
	{ "reg", DW_OP_reg0, "+" }, { "breg", DW_OP_breg0, "+s" }, { ".byte", 0, "+" }, { 0 },
};

static const struct opcode registers[] = {
	{ "rax", 0, "" }, { "rdx", 1, "" }, { "rcx", 2, "" }, { "rbx", 3, "" }, { "rsi", 4, "" },
	{ "rdi", 5, "" }, { "rbp", 6, "" }, { "rsp", 7, "" }, { "rip", 16, "" }, { "cs", 51, "" },
	{ 0 },
};
/* clang-format on */

static const char *next_word(const char **text, size_t *length)
{
	const char *word = *text + strspn(*text, SEPARATORS);

	*length = strcspn(word, SEPARATORS);
	*text = word + *length;
	return word;
}

static const struct opcode *find(const struct opcode *table, const char *word, size_t length)
{
	for (; table->name; table++)
		if (strlen(table->name) == length && !strncmp(table->name, word, length))
			return table;
	return NULL;
}

static uint64_t next_number(const char **text)
{
	size_t length;
	const char *word = next_word(text, &length);
	const struct opcode *named = find(registers, word, length);
	char *end;
	uint64_t value;

	if (named)
		return named->byte;
	while (isalpha(*word))
		word++;
	value = strtoull(word, &end, 0);
	if (end == word || end != *text)
		fail_msg("CFI: no number before \"%s\"", *text);
	return value;
}

/* NULL at the end of the text or of an expression. */
static const struct opcode *next_opcode(const struct opcode *table, const char **text)
{
	size_t length;
	const char *word = next_word(text, &length);
	const struct opcode *opcode = find(table, word, length);

	if (opcode || !length || *word == '}')
		return opcode;
	*text = word + strcspn(word, "0123456789"); /* as in breg7 */
	opcode = find(table, word, *text - word);
	if (!opcode)
		fail_msg("CFI: no opcode at \"%s\"", word);
	return opcode;
}

/* Returns whether an expression follows. */
static bool put_opcode(struct cfi *cfi, const struct opcode *opcode, const char **text)
{
	const char *kind = opcode->operands;

	cfi_fixed(cfi, opcode->byte, 1);
	for (; *kind && *kind != '{'; kind++) {
		uint64_t value = next_number(text);

		if (*kind == '+')
			cfi->bytes[cfi->size - 1] += value;
		else if (*kind == 'u')
			cfi_uleb(cfi, value);
		else if (*kind == 's')
			cfi_sleb(cfi, (int64_t)value);
		else if (*kind == 'p')
			cfi_pointer(cfi, cfi->cie.encoding, value);
		else
			cfi_fixed(cfi, value, *kind == 'a' ? cfi->address_size : *kind - '0' + 0U);
	}
	return *kind;
}

static void put_expression(struct cfi *cfi, const char **text)
{
	const struct opcode *opcode;
	size_t start = cfi->size, size;
	uint8_t *body;

	assert_int_equal(*next_word(text, &size), '{');
	while ((opcode = next_opcode(operations, text)))
		put_opcode(cfi, opcode, text);

	size = cfi->size - start;
	body = g_memdup2(cfi->bytes + start, size);
	cfi->size = start;
	cfi_uleb(cfi, size);
	for (size_t i = 0; i < size; i++)
		cfi_fixed(cfi, body[i], 1);
	g_free(body);
}

void cfi_emit(struct cfi *cfi, const char *format, ...)
{
	const struct opcode *opcode;
	va_list arguments;
	const char *text;
	char *whole;

	va_start(arguments, format);
	text = whole = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	while ((opcode = next_opcode(instructions, &text)))
		if (put_opcode(cfi, opcode, &text))
			put_expression(cfi, &text);
	cfi_extend_record(cfi);
	g_free(whole);
}
