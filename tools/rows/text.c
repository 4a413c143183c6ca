// SPDX-License-Identifier: MIT
/* Rules and DWARF expressions, spelled for people. */
#include <inttypes.h>

#include "../dwarf/opcodes.h"
#include "../target/target.h"

/*
 * DWARF 5, 7.7.1, one letter an operand: a digit is an unsigned size, 'a' to 'h' a signed one,
 * 'u' and 's' are LEB128, 'r' is a register and 'w' an address.
 */
static const char *operand_forms(uint8_t opcode)
{
	static const char *const forms[256] = {
		[DW_OP_addr] = "w",	   [DW_OP_const1u] = "1",     [DW_OP_const1s] = "a",
		[DW_OP_const2u] = "2",	   [DW_OP_const2s] = "b",     [DW_OP_const4u] = "4",
		[DW_OP_const4s] = "d",	   [DW_OP_const8u] = "8",     [DW_OP_const8s] = "h",
		[DW_OP_constu] = "u",	   [DW_OP_consts] = "s",      [DW_OP_pick] = "1",
		[DW_OP_plus_uconst] = "u", [DW_OP_bra] = "b",	      [DW_OP_skip] = "b",
		[DW_OP_regx] = "r",	   [DW_OP_bregx] = "rs",      [DW_OP_fbreg] = "s",
		[DW_OP_deref_size] = "1",  [DW_OP_xderef_size] = "1",
	};

	if (opcode >= DW_OP_breg0 && opcode <= DW_OP_breg31)
		return "s";
	return forms[opcode] ? forms[opcode] : "";
}

static void append_register(GString *text, const struct target *target, unsigned dwarf_number)
{
	char name[REGISTER_NAME_SIZE];

	g_string_append(text, target->register_name(dwarf_number, name));
}

static bool append_operand(GString *text, const struct target *target, struct span *code, char form)
{
	bool is_signed = form == 's' || (form >= 'a' && form <= 'h');
	unsigned size = 0;
	int64_t value;

	if (form == 'w')
		size = target->address_size;
	else if (form <= 'h')
		size = (unsigned)(form - (is_signed ? 'a' - 1 : '0'));
	if (!target->number(code, size, is_signed, &value))
		return false;

	g_string_append_c(text, ' ');
	if (form == 'r')
		append_register(text, target, (unsigned)value);
	else if (form == 'w')
		g_string_append_printf(text, "0x%" PRIx64, (uint64_t)value);
	else if (is_signed)
		g_string_append_printf(text, "%" PRId64, value);
	else
		g_string_append_printf(text, "%" PRIu64, (uint64_t)value);
	return true;
}

/* False if the rest of the expression cannot be told apart. */
static bool append_operation(GString *text, const struct target *target, struct span *code)
{
	uint8_t opcode = (code->size--, *code->bytes++);

	if (!dwarf_operation_name(opcode)) {
		g_string_append_printf(text, "0x%02x", opcode);
		return false;
	}
	g_string_append(text, dwarf_operation_name(opcode));
	if (opcode >= DW_OP_reg0 && opcode <= DW_OP_breg31) {
		g_string_append_c(text, '(');
		append_register(text, target, (opcode - DW_OP_reg0) % (DW_OP_breg0 - DW_OP_reg0));
		g_string_append_c(text, ')');
	}
	for (const char *form = operand_forms(opcode); *form; form++)
		if (!append_operand(text, target, code, *form))
			return false;
	return true;
}

char *expression_text(const struct target *target, const uint8_t *bytes, size_t size)
{
	struct span code = { .bytes = bytes, .size = size };
	GString *text = g_string_new(NULL);

	while (code.size) {
		if (!append_operation(text, target, &code)) {
			g_string_append(text, " ...");
			break;
		}
		if (code.size)
			g_string_append(text, "; ");
	}
	return g_string_free(text, false);
}

static char *numbered_expression_text(const struct target *target, int64_t number)
{
	size_t size;
	const uint8_t *bytes = expression_bytes(number, &size);

	return expression_text(target, bytes, size);
}

const char *column_name(const struct target *target, unsigned column, char name[REGISTER_NAME_SIZE])
{
	if (column >= target->columns)
		return "untracked";
	return target->register_name(target->dwarf_number(column), name);
}

char *place_text(const struct target *target, const struct unwind_rule *rule, unsigned column)
{
	const struct place *place = &rule->columns[column];
	g_autofree char *expression = NULL;
	char name[REGISTER_NAME_SIZE];

	switch (place->kind) {
	case PLACE_OFFSET:
		return g_strdup_printf("[cfa%+" PRId64 "]", place->value);
	case PLACE_VAL_OFFSET:
		return g_strdup_printf("cfa%+" PRId64, place->value);
	case PLACE_REGISTER:
		if (column == target->pc_column && place->value >= column)
			return g_strdup(target->register_name(place->value, name));
		return g_strdup(place->value == column ? "same"
						       : column_name(target, place->value, name));
	case PLACE_EXPRESSION:
	case PLACE_VAL_EXPRESSION:
		expression = numbered_expression_text(target, place->value);
		return g_strdup_printf(place->kind == PLACE_EXPRESSION ? "[%s]" : "(%s)",
				       expression);
	case PLACE_UNDEFINED:
		return g_strdup("undefined");
	default:
		return g_strdup("lost");
	}
}

char *cfa_text(const struct target *target, const struct unwind_rule *rule)
{
	g_autofree char *expression = NULL;
	char name[REGISTER_NAME_SIZE];

	if (!rule->cfa_by_expression)
		return g_strdup_printf("%s%+" PRId64, column_name(target, rule->cfa_column, name),
				       rule->cfa_offset);
	expression = numbered_expression_text(target, rule->cfa_offset);
	return g_strdup_printf("(%s)", expression);
}

char *rule_text(const struct target *target, const struct unwind_rule *rule)
{
	g_autofree char *cfa = cfa_text(target, rule);
	GString *text = g_string_new("cfa=");
	char name[REGISTER_NAME_SIZE];

	g_string_append(text, cfa);
	for (unsigned c = 0; c < target->columns; c++) {
		if (rule->columns[c].kind) {
			g_autofree char *place = place_text(target, rule, c);

			g_string_append_printf(text, " %s=%s", column_name(target, c, name), place);
		}
	}
	if (rule->return_column != target->return_column)
		g_string_append_printf(text, " return=%s",
				       column_name(target, rule->return_column, name));
	if (rule->trap)
		g_string_append(text, " trap");
	if (rule_is_guess(rule))
		g_string_append(text, " unsure");
	return g_string_free(text, false);
}
