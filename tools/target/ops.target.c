// SPDX-License-Identifier: MIT
/* Fills in struct target from the library's own sources, so that the two cannot disagree. */
#include TARGET_CORE
#include "../../core/base/head.h"
#include "../../core/source/dwarf/rows.c"

#include "../image/image.h"

_Static_assert(UNSPOOL_COLUMNS <= MAX_COLUMNS, "a rule has too few columns");
_Static_assert(UNSPOOL_REG_NAME_SIZE <= REGISTER_NAME_SIZE, "register names do not fit");

static struct unspool_bytes bytes_of(const struct span *span)
{
	if (!span->size)
		return (struct unspool_bytes){ 0 };
	return (struct unspool_bytes){ span->bytes, span->bytes + span->size,
				       (unspool_addr)(span->address - (uintptr_t)span->bytes) };
}

static struct unspool_module module_of(const struct image *image)
{
	return (struct unspool_module){
		.eh_frame = bytes_of(&image->cfi[CFI_EH_FRAME]),
		.debug_frame = bytes_of(&image->cfi[CFI_DEBUG_FRAME]),
		.exidx = bytes_of(&image->cfi[CFI_EXIDX]),
		.extab = bytes_of(&image->extab),
	};
}

static bool take_number(struct span *from, unsigned size, bool is_signed, int64_t *value)
{
	struct reader r = { from->bytes, from->bytes + from->size };
	unspool_addr number = size ? read_fixed(&r, size) : read_leb(&r, is_signed);

	if (!reader_ok(&r))
		return false;
	if (is_signed && size)
		number = sign_extend(number, 8 * size);
	*value = is_signed ? (signed_addr)number : (int64_t)number;
	from->bytes = r.at;
	from->size = reader_left(&r);
	return true;
}

static struct span expression_at(const struct unspool_bytes *table, unspool_addr offset)
{
	struct reader r;

	reader_open(&r, table, offset);
	reader_split(&r, read_uleb(&r), &r);
	return (struct span){ .bytes = r.at, .size = reader_left(&r) };
}

static int64_t intern_expression_at(const struct rule *rule, unspool_addr offset)
{
	struct span code = expression_at(rule->table, offset);

	return expression_intern(code.bytes, code.size);
}

static struct place place_of(const struct rule *rule, unsigned column)
{
	unspool_addr value = rule->caller.value[column];

	switch (rule->caller.how[column]) {
	case HOW_UNDEFINED:
		return (struct place){ PLACE_UNDEFINED, 0 };
	case HOW_OFFSET:
		return (struct place){ PLACE_OFFSET, (signed_addr)value };
	case HOW_VAL_OFFSET:
		return (struct place){ PLACE_VAL_OFFSET, (signed_addr)value };
	case HOW_REGISTER:
		return (struct place){ PLACE_REGISTER, (int64_t)value };
	case HOW_EXPRESSION:
		return (struct place){ PLACE_EXPRESSION, intern_expression_at(rule, value) };
	case HOW_VAL_EXPRESSION:
		return (struct place){ PLACE_VAL_EXPRESSION, intern_expression_at(rule, value) };
	case HOW_LOST:
		return (struct place){ PLACE_LOST, 0 };
	default:
		return (struct place){ PLACE_FAILED, 0 };
	}
}

static const struct unwind_rule *neutral_rule(const struct rule *rule)
{
	struct unwind_rule neutral = {
		.cfa_offset = (signed_addr)rule->cfa_offset,
		.cfa_column = rule->cfa_column,
		.return_column = rule->return_column,
		.cfa_by_expression = rule->cfa_column == CFA_BY_EXPRESSION,
		.trap = rule->caller.interrupted,
		.proven = rule->flags & RULE_PROVEN,
		.partial = rule->flags & RULE_PARTIAL,
		.calls_only = rule->caller.unsure,
	};
	unsigned column;

	if (neutral.cfa_by_expression)
		neutral.cfa_offset = intern_expression_at(rule, rule->cfa_offset);
	for_each_column(column, rule->caller.held)
		neutral.columns[column] = place_of(rule, column);
	return rule_intern(&neutral);
}

/* DWARF */

static void open_section(struct fde *fde, const struct unspool_module *module, enum cfi_kind kind)
{
	fde_open(fde, NULL, module,
		 kind == CFI_EH_FRAME ? &module->eh_frame : &module->debug_frame);
}

static stop_t open_entry(struct fde *fde, const struct unspool_module *module,
			 const struct cfi_entry *entry)
{
	size_t offset = entry->offset;

	open_section(fde, module, entry->kind);
	return fde_parse(fde, &offset);
}

static stop_t list_dwarf_entries(const struct image *image, enum cfi_kind kind, GArray *entries)
{
	struct unspool_module module = module_of(image);
	stop_t damage = 0;
	struct fde fde = { 0 };

	open_section(&fde, &module, kind);
	for (size_t offset = 0; offset < image->cfi[kind].size;) {
		struct cfi_entry entry = { .kind = kind, .offset = offset };
		stop_t stop = fde_parse(&fde, &offset);

		if (stop) {
			if (!damage && stop != UNSPOOL_STOP_NO_RULE)
				damage = stop;
			continue;
		}
		entry.start = fde.start;
		entry.end = (unspool_addr)(fde.start + fde.size);
		entry.cie_offset = fde.cie.offset;
		entry.data_factor = fde.cie.data_factor;
		entry.version = fde.cie.version;
		entry.code_factor = fde.cie.code_factor;
		entry.return_register = fde.cie.return_register;
		entry.encoding = fde.cie.encoding;
		entry.augmented = fde.cie.augmented;
		entry.trap = fde.cie.trap;
		g_array_append_val(entries, entry);
	}
	return damage;
}

static bool collect_row(void *rows, unspool_addr start, unspool_addr end, const struct rule *rule)
{
	rows_append(rows, start, end, neutral_rule(rule));
	return true;
}

static void describe_operands(const struct fde *fde, const struct cfa_instruction *insn,
			      struct cfi_instruction *out)
{
	unsigned action = insn->action;

	out->reg = (unsigned)insn->reg;
	out->has_register = action == CFA_DEFINE || action == CFA_SET_REGISTER ||
			    action == CFA_RESTORE || action >= CFA_COLUMN;
	out->offset = (signed_addr)insn->operand;
	out->has_offset = action == CFA_DEFINE || action == CFA_SET_OFFSET ||
			  action == CFA_ADVANCE || action == CFA_COLUMN + HOW_OFFSET ||
			  action == CFA_COLUMN + HOW_VAL_OFFSET ||
			  (action == CFA_NOTHING && out->bytes.size > 1);
	out->other_reg = action == CFA_COLUMN + HOW_REGISTER ? (unsigned)insn->operand : out->reg;
	if (action == CFA_SET_EXPRESSION || action == CFA_COLUMN + HOW_EXPRESSION ||
	    action == CFA_COLUMN + HOW_VAL_EXPRESSION)
		out->expression = expression_at(fde->section.bytes, insn->operand);
}

static stop_t visit_program(const struct fde *fde, bool in_cie, instruction_visitor *visit,
			    void *context)
{
	struct reader r = in_cie ? fde->cie.program : fde->program;
	unspool_addr location = fde->start;

	while (reader_left(&r)) {
		struct cfi_instruction out = { .bytes.bytes = r.at, .in_cie = in_cie };
		struct cfa_instruction insn;

		cfa_decode(fde, &r, &insn);
		if (!reader_ok(&r) || insn.action == CFA_INVALID)
			return UNSPOOL_STOP_BAD_TABLE;
		if (insn.action == CFA_ADVANCE)
			location += insn.operand;
		else if (insn.action == CFA_LOCATE)
			location = insn.operand;
		out.location = location;
		out.bytes.size = (size_t)(r.at - out.bytes.bytes);
		describe_operands(fde, &insn, &out);
		visit(context, &out);
	}
	return 0;
}

static unsigned list_instructions(const struct image *image, const struct cfi_entry *entry,
				  instruction_visitor *visit, void *context)
{
	struct unspool_module module = module_of(image);
	struct fde fde = { 0 };
	stop_t stop;

	if (entry->kind == CFI_EXIDX)
		return 0;
	stop = open_entry(&fde, &module, entry);
	if (!stop)
		stop = visit_program(&fde, true, visit, context);
	return stop ? stop : visit_program(&fde, false, visit, context);
}

/* .ARM.exidx */

#if HAS_EHABI
/* An entry has no length: it runs up to the next, or to the end of its code. */
static stop_t list_exidx(const struct image *image, GArray *entries)
{
	const struct span *index = &image->cfi[CFI_EXIDX];
	struct unspool_module module = module_of(image);

	for (size_t at = 0; at + EXIDX_ENTRY_SIZE <= index->size; at += EXIDX_ENTRY_SIZE) {
		const uint8_t *words = index->bytes + at;
		struct cfi_entry entry = { .kind = CFI_EXIDX, .offset = at };
		const struct range *code;

		entry.start = exidx_target(&module, words);
		code = ranges_find(image->code, entry.start);
		if (!code || load_u32(words + 4) == EXIDX_CANTUNWIND)
			continue;
		entry.end = code->end;
		if (at + 2 * EXIDX_ENTRY_SIZE <= index->size)
			entry.end = MIN(entry.end, exidx_target(&module, words + EXIDX_ENTRY_SIZE));
		g_array_append_val(entries, entry);
	}
	return 0;
}

/* The first instruction has a rule of its own, which is exact. */
static stop_t exidx_rows(const struct image *image, const struct cfi_entry *entry, GArray *rows)
{
	struct unspool_module module = module_of(image);
	const uint64_t bounds[] = { entry->start, entry->start + 2, entry->end };

	for (unsigned i = 0; i < 2; i++) {
		struct rule rule;
		stop_t stop = ehabi_rule(&module, (unspool_addr)bounds[i], true, &rule);

		if (stop)
			return stop == UNSPOOL_STOP_CANT_UNWIND ? 0 : stop;
		rows_append(rows, bounds[i], bounds[i + 1], neutral_rule(&rule));
	}
	return 0;
}
#else
#define list_exidx(image, entries)     0
#define exidx_rows(image, entry, rows) 0
#endif

static unsigned list_entries(const struct image *image, enum cfi_kind kind, GArray *entries)
{
	return kind == CFI_EXIDX ? list_exidx(image, entries)
				 : list_dwarf_entries(image, kind, entries);
}

static unsigned list_rows(const struct image *image, const struct cfi_entry *entry, GArray *rows)
{
	struct unspool_module module = module_of(image);
	struct fde fde = { 0 };
	stop_t stop;

	if (entry->kind == CFI_EXIDX)
		return exidx_rows(image, entry, rows);
	stop = open_entry(&fde, &module, entry);
	return stop ? stop : fde_rows(&fde, collect_row, rows);
}

static unsigned read_packed_rule(const struct span *table, uint64_t pc,
				 const struct unwind_rule **found)
{
	struct unspool_module module = { .packed = bytes_of(table) };
	struct rule rule;
	stop_t stop = packed_rule(&module, (unspool_addr)pc, true, &rule);

	*found = stop ? NULL : neutral_rule(&rule);
	return stop;
}

static uint32_t read_packed_head(const struct span *table, uint64_t pc)
{
	struct unspool_module module = { .packed = bytes_of(table) };
	uint32_t position = packed_position(&module, (unspool_addr)pc);

	return position == NO_POSITION ? HEAD_NONE : packed_head(&module, position);
}

static unsigned find_column(unsigned dwarf_number)
{
	return column_of(dwarf_number);
}

extern const struct host TARGET_SYMBOL(host);

const struct target TARGET_SYMBOL(target) = {
	.name = UNSPOOL_ARCH_NAME,
	.version = UNSPOOL_VERSION,
	.machine = UNSPOOL_ELF_MACHINE,
	.record_machine = RECORD_MACHINE,
	.address_size = UNSPOOL_ADDR_SIZE,
	.host = &TARGET_SYMBOL(host),
	.columns = UNSPOOL_COLUMNS,
	.sp_column = COLUMN_SP,
	.fp_column = COLUMN_FP,
	.status_column = COLUMN_STATUS,
	.pc_column = COLUMN_PC,
	.return_column = COLUMN_RETURN,
	.preserved = UNSPOOL_PRESERVED,
	.headless = 1ULL << COLUMN_SP | UNSPOOL_ARCH_HANDLER_COLUMNS | UNSPOOL_GLOBAL,
	.how = {
		[PLACE_UNDEFINED] = HOW_UNDEFINED,
		[PLACE_OFFSET] = HOW_OFFSET,
		[PLACE_VAL_OFFSET] = HOW_VAL_OFFSET,
		[PLACE_REGISTER] = HOW_REGISTER,
		[PLACE_EXPRESSION] = HOW_EXPRESSION,
		[PLACE_VAL_EXPRESSION] = HOW_VAL_EXPRESSION,
		[PLACE_FAILED] = HOW_FAILED,
		[PLACE_LOST] = HOW_LOST,
	},
	.dwarf_number = dwarf_number_of,
	.column = find_column,
	.register_name = unspool_reg_name,
	.stop_name = unspool_stop_name,
	.number = take_number,
	.entries = list_entries,
	.rows = list_rows,
	.instructions = list_instructions,
	.packed_rule = read_packed_rule,
	.packed_head = read_packed_head,
};
