// SPDX-License-Identifier: MIT
/* Registers by name. */
#include "../base/arch.h"
#include "text.h"

#define REGS_PER_LINE (UNSPOOL_ADDR_SIZE == 8 ? 4 : 6)

static char *append_text(char *to, const char *text, size_t max)
{
	while (max-- && *text)
		*to++ = *text++;
	return to;
}

UNSPOOL_API const char *unspool_reg_name(unsigned dwarf_number, char name[UNSPOOL_REG_NAME_SIZE])
{
	const struct register_names *names = arch_register_names();
	char digits[DECIMAL_SIZE], *last = digits + sizeof(digits), *end;

	while (names->count && dwarf_number - names->first >= names->count)
		names++;
	end = append_text(name, names->count ? names->name : "r", sizeof(names->name));
	if (names->count != 1) {
		const char *first;

		if (names->count)
			dwarf_number += names->base - (unsigned)names->first;
		first = format_decimal(last, dwarf_number);
		end = append_text(end, first, (size_t)(last - first));
	}
	*end = '\0';
	return name;
}

UNSPOOL_API void unspool_print_regs(const struct unspool_writer *writer,
				    const struct unspool_regs *regs)
{
	unsigned on_line = 0;

	for (unsigned n = 0; n < UNSPOOL_COLUMNS; n++) {
		unsigned column = n ? n - 1 : COLUMN_PC; /* the PC comes first */
		char name[UNSPOOL_REG_NAME_SIZE];

		if (column_how(regs, column) != HOW_VALUE)
			continue;
		name[2] = '\0';
		unspool_reg_name(dwarf_number_of(column), name);
		unspool_put(writer, name[2] ? "  " : "   ");
		unspool_put(writer, name);
		unspool_put(writer, " ");
		put_address(writer, regs->value[column]);
		if (++on_line == REGS_PER_LINE) {
			unspool_put(writer, "\n");
			on_line = 0;
		}
	}
	if (on_line)
		unspool_put(writer, "\n");
}
