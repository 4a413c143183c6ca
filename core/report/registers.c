// SPDX-License-Identifier: MIT
/* Registers by name. */
#include "../base/arch.h"
#include "text.h"

#define REGS_PER_LINE (UNSPOOL_ADDR_SIZE == 8 ? 4 : 6)

static char *append_text(char *to, const char *text, size_t max)
{
	while (max-- && *text)
		if (*text++ != ' ')
			*to++ = text[-1];
	return to;
}

UNSPOOL_API const char *unspool_reg_name(unsigned dwarf_number, char name[UNSPOOL_REG_NAME_SIZE])
{
	const struct register_names *names = arch_register_names();
	unsigned column = column_of(dwarf_number);
	char digits[NUMBER_SIZE], *end;

	while (names->count && dwarf_number - names->first >= names->count)
		names++;
	if (column != COLUMN_NONE) {
		end = append_text(
			name, nth_string(arch_column_names(), column == COLUMN_PC ? 0 : column + 1),
			sizeof(names->name));
	} else {
		end = append_text(name, names->count ? names->name : "r", sizeof(names->name));
		if (names->count)
			dwarf_number += names->base - (unsigned)names->first;
		if (names->count != 1)
			end = append_text(end, format_number(digits, dwarf_number, 0), NUMBER_SIZE);
	}
	*end = '\0';
	return name;
}

UNSPOOL_API void unspool_print_regs(const struct unspool_writer *writer,
				    const struct unspool_regs *regs)
{
	unsigned room = REGS_PER_LINE;

	for (unsigned n = 0; n < UNSPOOL_COLUMNS; n++) {
		unsigned column = n ? n - 1 : COLUMN_PC;

		if (!has_value(regs, column))
			continue;
		if (!room--) {
			put_newline(writer);
			room = REGS_PER_LINE - 1;
		}
		unspool_put(writer, "  ");
		unspool_put(writer, nth_string(arch_column_names(), n));
		put_address(writer, " ", regs->value[column]);
	}
	if (!HAS_USERS_REGS || room != REGS_PER_LINE)
		put_newline(writer);
}
