// SPDX-License-Identifier: MIT
/* unspool cfi: prints CIEs, FDEs, their instructions and the rows that result. */
#include <inttypes.h>
#include <stdio.h>

#include "../base/output.h"
#include "../base/verb.h"
#include "../dwarf/opcodes.h"
#include "../rows/cfi.h"
#include "../target/host.h"

/* Everything is gathered as JSON, and the text is printed from that. */
struct listing {
	const struct image *image;
	json_t *cie_program, *program;
};

static const char *instruction_name(const struct target *target, uint8_t opcode)
{
	const char *name = target->host->cfa_name ? target->host->cfa_name(opcode) : NULL;

	if (!name)
		name = dwarf_instruction_name(opcode);
	return name ? name : "vendor_extension";
}

static void add_instruction(void *context, const struct cfi_instruction *insn)
{
	struct listing *listing = context;
	const struct target *target = listing->image->target;
	uint8_t opcode = insn->bytes.bytes[0];
	g_autoptr(GString) text = g_string_new(instruction_name(target, opcode));
	char name[REGISTER_NAME_SIZE];

	if (opcode == DW_CFA_nop)
		return;
	if (insn->has_register)
		g_string_append_printf(text, " %s", target->register_name(insn->reg, name));
	if (opcode == DW_CFA_register)
		g_string_append_printf(text, " %s", target->register_name(insn->other_reg, name));
	if (insn->has_offset)
		g_string_append_printf(text, " %" PRId64, insn->offset);
	if (insn->expression.size) {
		g_autofree char *code =
			expression_text(target, insn->expression.bytes, insn->expression.size);

		g_string_append_printf(text, " (%s)", code);
	}
	json_array_append_new(
		insn->in_cie ? listing->cie_program : listing->program,
		json_pack("{s:o, s:s, s:o}", "location", json_address(insn->location), "text",
			  text->str, "bytes",
			  json_take(hex_string(insn->bytes.bytes, insn->bytes.size))));
}

static json_t *describe_row(const struct target *target, const struct row *row)
{
	const struct unwind_rule *rule = row->rule;
	json_t *registers = json_object();
	char name[REGISTER_NAME_SIZE];

	for (unsigned c = 0; c < target->columns; c++)
		if (rule->columns[c].kind)
			json_object_set_new(registers, column_name(target, c, name),
					    json_take(place_text(target, rule, c)));
	return json_pack("{s:o, s:o, s:o, s:o, s:o}", "start", json_address(row->start), "end",
			 json_address(row->end), "cfa", json_take(cfa_text(target, rule)),
			 "registers", registers, "text", json_take(rule_text(target, rule)));
}

static json_t *describe_cie(const struct target *target, const struct cfi_entry *entry,
			    json_t *program)
{
	char name[REGISTER_NAME_SIZE];

	return json_pack("{s:o, s:i, s:i, s:i, s:s, s:i, s:b, s:O}", "offset",
			 json_address(entry->cie_offset), "version", entry->version, "code_factor",
			 entry->code_factor, "data_factor", entry->data_factor, "return_register",
			 target->register_name(entry->return_register, name), "encoding",
			 entry->encoding, "trap", entry->trap, "instructions", program);
}

/* @chosen is the address that was asked for, or NULL. */
static json_t *describe_entry(const struct image *image, const struct cfi_range *range,
			      const uint64_t *chosen)
{
	const struct target *target = image->target;
	const struct cfi_entry *entry = &range->entry;
	const struct symbol *function = image_function(image, range->start + entry->trap);
	json_auto_t *cie_program = json_array(), *program = json_array(), *rows = json_array();
	struct listing listing = { image, cie_program, program };
	g_autoptr(GArray) found = array_of(struct row);
	unsigned stop = target->instructions(image, entry, add_instruction, &listing);
	unsigned row_stop = target->rows(image, entry, found);

	for_each_in(struct row, row, found) {
		json_t *item = describe_row(target, row);

		if (chosen && *chosen >= row->start && *chosen < row->end)
			json_object_set_new(item, "selected", json_true());
		json_array_append_new(rows, item);
	}
	stop = stop ? stop : row_stop;
	return json_pack("{s:s, s:o, s:o, s:o, s:o, s:o?, s:O, s:O, s:s*}", "section",
			 cfi_section_names[entry->kind], "offset", json_address(entry->offset),
			 "start", json_address(entry->start), "end", json_address(entry->end),
			 "function",
			 json_take(function ? symbol_demangle(function->name, true) : NULL), "cie",
			 entry->kind == CFI_EXIDX ? NULL : describe_cie(target, entry, cie_program),
			 "instructions", program, "rows", rows, "error",
			 stop ? target->stop_name(stop) : NULL);
}

static int number_in(json_t *object, const char *key)
{
	return (int)json_integer_value(json_object_get(object, key));
}

static void print_instructions(json_t *owner, bool located)
{
	json_t *insn;
	size_t i;

	json_array_foreach(json_object_get(owner, "instructions"), i, insn) {
		const char *text = json_field(insn, "text");

		printf("    %s", text);
		if (located && strstr(text, "_loc"))
			print_styled(STYLE_DIM, " to %s", json_field(insn, "location"));
		putchar('\n');
	}
}

/* @seen holds the CIEs that have been printed. */
static void print_cie(json_t *cie, const char *section, GHashTable *seen)
{
	if (!g_hash_table_add(seen, g_strconcat(section, json_field(cie, "offset"), NULL)))
		return;
	print_styled(STYLE_HEADING, "CIE %s+%s", section, json_field(cie, "offset"));
	printf(": version %d, code factor %d, data factor %d, return address in %s%s\n",
	       number_in(cie, "version"), number_in(cie, "code_factor"),
	       number_in(cie, "data_factor"), json_field(cie, "return_register"),
	       json_is_true(json_object_get(cie, "trap")) ? ", trap frame" : "");
	print_instructions(cie, false);
	putchar('\n');
}

static void print_entry(json_t *entry, GHashTable *seen)
{
	const char *section = json_field(entry, "section"),
		   *function = json_field(entry, "function");
	g_autofree char *name = printable(function ? function : "");
	json_t *cie = json_object_get(entry, "cie"), *row;
	size_t i;

	if (json_is_object(cie))
		print_cie(cie, section, seen);
	print_styled(STYLE_HEADING, "%s %s+%s", json_is_object(cie) ? "FDE" : "Entry", section,
		     json_field(entry, "offset"));
	printf(": %s..%s", json_field(entry, "start"), json_field(entry, "end"));
	if (json_is_object(cie))
		printf(", CIE %s", json_field(cie, "offset"));
	print_styled(STYLE_NAME, "%s%s\n", function ? "  " : "", name);
	print_instructions(entry, true);
	json_array_foreach(json_object_get(entry, "rows"), i, row) {
		bool selected = json_object_get(row, "selected");

		print_styled(selected ? STYLE_GOOD : STYLE_PLAIN, "%s %s  %s\n",
			     selected ? ">" : " ", json_field(row, "start"),
			     json_field(row, "text"));
	}
	if (json_field(entry, "error"))
		print_styled(STYLE_ERROR, "  %s\n", json_field(entry, "error"));
	putchar('\n');
}

/* Adds the code of every function called @name, as written or demangled. */
static void find_functions(const struct image *image, const char *name, GArray *wanted)
{
	for_each_in(struct symbol, symbol, image->symbols) {
		g_autofree char *plain = symbol_demangle(symbol->name, false);
		const struct symbol *whole = image_function(image, symbol->start);
		struct range range = { symbol->start, MAX(symbol->end, symbol->start + 1) };

		if (!symbol->sized && whole && whole->start == symbol->start)
			range.end = whole->end;
		if (g_str_equal(symbol->name, name) || g_str_equal(plain, name))
			g_array_append_val(wanted, range);
	}
	ranges_merge(wanted);
}

static bool parse_address(const char *text, uint64_t *address)
{
	text += g_ascii_strncasecmp(text, "0x", 2) ? 0 : 2;
	return g_ascii_string_to_unsigned(text, 16, 0, UINT64_MAX, address, NULL);
}

static bool overlaps(GArray *wanted, const struct cfi_range *range)
{
	unsigned index = ranges_after(wanted, range->start);

	return index < wanted->len && g_array_index(wanted, struct range, index).start < range->end;
}

static bool list(const struct image *image, const char *where, bool json, GError **error)
{
	g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GArray) wanted = array_of(struct range);
	g_autoptr(ImageCfi) cfi = cfi_load(image);
	const uint64_t *chosen = NULL;
	unsigned count = 0;
	uint64_t address;

	if (!cfi_require(image, cfi, error))
		return false;
	/* A name comes first: "add" and "dead" are hex too. */
	if (where)
		find_functions(image, where, wanted);
	if (where && !wanted->len) {
		if (!parse_address(where, &address))
			return fail(error, "%s: no function is called %s", image->path, where);
		g_array_append_vals(wanted, &(struct range){ address, address + 1 }, 1);
		chosen = &address;
	}
	for_each_in(struct cfi_range, range, cfi->ranges) {
		json_auto_t *entry = NULL;

		if (where && !overlaps(wanted, range))
			continue;
		entry = describe_entry(image, range, chosen);
		if (json) {
			fputs(count ? ",\n" : "[", stdout);
			json_dumpf(entry, stdout, JSON_COMPACT | JSON_ENSURE_ASCII);
		} else {
			print_entry(entry, seen);
		}
		count++;
	}
	if (json && count)
		puts("]");
	return count || fail(error, "%s: no CFI covers %s", image->path, where);
}

static enum status run_cfi(const struct invocation *invocation, GError **error)
{
	g_autoptr(Image) image = image_open(invocation->operands[0], error);

	return image && list(image, invocation->operands[1], invocation->json, error)
		       ? STATUS_OK
		       : STATUS_ERROR;
}

const struct verb cfi_verb = {
	.name = "cfi",
	.operands = "ELF [ADDRESS|FUNCTION]",
	.summary = "Print call frame information and the rules that it gives",
	.details = "ADDRESS is in hex, as at link time. In a rule, [x] is the word saved at x.\n\n"
		   "Examples:\n"
		   "  unspool cfi kernel.elf irq_entry\n"
		   "  unspool cfi firmware.elf 0x08001a3c\n",
	.min_operands = 1,
	.max_operands = 2,
	.run = run_cfi,
};
