// SPDX-License-Identifier: MIT
#include <string.h>

#include "analysis.h"
#include "program.h"

/* Compilers' code needs about one for each byte. This keeps the time linear for any other. */
#define BUDGET_PER_BYTE 32
#define BUDGET_AT_LEAST 1000000

#define CACHED_INSNS 8192

struct function *program_find(const struct program *program, uint64_t address)
{
	return g_hash_table_lookup(program->functions, &address);
}

struct function *program_add(struct program *program, uint64_t address)
{
	struct function *function = program_find(program, address);

	if (function)
		return function;
	function = g_new(struct function, 1);
	*function =
		(struct function){ .start = address, .link = program->link, .may_return = true };
	g_hash_table_add(program->functions, function);
	g_ptr_array_add(program->in_order, function);
	return function;
}

static void free_function(void *pointer)
{
	struct function *function = pointer;

	g_clear_pointer(&function->tail_callees, g_ptr_array_unref);
	g_clear_pointer(&function->claims, g_array_unref);
	g_free(function);
}

static void add_extent(GArray *extents, uint64_t start, uint64_t end)
{
	struct range extent = { start, end };

	g_array_append_val(extents, extent);
}

static void merge_extents(GArray *extents)
{
	struct range *kept = (struct range *)extents->data;

	if (!extents->len)
		return;
	ranges_sort(extents);
	for_each_in(struct range, extent, extents) {
		if (extent->start < kept->end)
			kept->end = MAX(kept->end, extent->end);
		else
			*++kept = *extent;
	}
	g_array_set_size(extents, kept + 1 - (struct range *)extents->data);
}

static void find_functions(struct program *program)
{
	static const char *const throwers[] = { "_Unwind_RaiseException", "_Unwind_ForcedUnwind",
						"_Unwind_Resume", "_Unwind_Resume_or_Rethrow",
						NULL };

	for_each_in(struct cfi_range, range, program->cfi->ranges) {
		if (range->entry.kind == CFI_EXIDX)
			continue;
		program_add(program, range->start)->known = true;
		add_extent(program->extents, range->start, range->end);
	}
	for_each_in(struct symbol, symbol, program->image->symbols) {
		struct function *function = program_add(program, symbol->start);

		function->typed |= symbol->function;
		function->known |= symbol->function;
		function->cold |= strstr(symbol->name, ".cold") != NULL;
		function->rethrows |= g_str_equal(symbol->name, "_Unwind_Resume");
		function->throws |= g_strv_contains(throwers, symbol->name);
		if (symbol->sized && symbol->end > symbol->start)
			add_extent(program->extents, symbol->start, symbol->end);
	}
	if (ranges_find(program->image->code, program->image->entry))
		program_add(program, program->image->entry);
	merge_extents(program->extents);
}

/* Hardware calls a handler as a function would, so a pointer to one is as good as a call. */
static void find_handlers(struct program *program)
{
	const struct image *image = program->image;

	for_each_in(struct image_section, section, image->sections) {
		uint64_t at = (section->start + 3) & ~UINT64_C(3);

		for (; section->bytes && at + 4 <= section->end; at += 4) {
			uint64_t word = little_endian(section->bytes + (at - section->start), 4);
			struct function *function =
				word & 1 ? program_find(program, word - 1) : NULL;

			if (function && function->typed && !function->cold &&
			    function->start != image->entry &&
			    (!section->code || ranges_find(image->data, at)))
				function->proof = PROOF_DECLARED;
		}
	}
}

static bool is_vector(const struct image *image, uint64_t word)
{
	const struct symbol *function = image_function(image, word - 1);

	return word & 1 && function && function->start == word - 1;
}

const struct image_section *find_vector_table(const struct image *image, uint64_t *reset)
{
	enum {
		INITIAL_SP,
		RESET,
		NMI,
		HARD_FAULT,
		WORDS
	};

	for_each_in(struct image_section, section, image->sections) {
		uint64_t words[WORDS];

		if (!isa_of(image)->thumb || isa_of(image)->variants || !section->bytes ||
		    section->end - section->start < WORDS * sizeof(uint32_t))
			continue;
		for (size_t i = 0; i < WORDS; i++)
			words[i] = little_endian(section->bytes + 4 * i, 4);
		*reset = words[RESET] - 1;
		if (words[INITIAL_SP] && words[INITIAL_SP] % 4 == 0 &&
		    is_vector(image, words[RESET]) &&
		    (!words[NMI] || is_vector(image, words[NMI])) &&
		    (!words[HARD_FAULT] || is_vector(image, words[HARD_FAULT])))
			return section;
	}
	return NULL;
}

void program_init(struct program *program, const struct image *image, const struct image_cfi *cfi)
{
	const struct target *target = image->target;
	const struct isa *isa = isa_of(image);
	uint64_t reset;

	*program = (struct program){
		.image = image,
		.cfi = cfi,
		.isa = isa,
		.word = target->address_size,
		.sp = target->sp_column,
		.fp = target->fp_column,
		.link = target->return_column == target->pc_column ? REG_ZERO
								   : target->return_column,
		.functions = g_hash_table_new(g_int64_hash, g_int64_equal),
		.in_order = g_ptr_array_new_with_free_func(free_function),
		.extents = array_of(struct range),
		.imports = imports_load(image),
		.decoded = g_new0(struct insn, CACHED_INSNS),
		.budget = BUDGET_AT_LEAST,
	};
	program->preserved = target->preserved & all_registers(program) & ~isa->global;
	for_each_in(struct range, code, image->code)
		program->budget += BUDGET_PER_BYTE * (int64_t)(code->end - code->start);
	find_functions(program);
	if (isa->thumb)
		find_handlers(program);
	if (find_vector_table(image, &reset))
		program_add(program, reset)->starts = true;
}

void program_clear(struct program *program)
{
	g_hash_table_unref(program->functions);
	g_ptr_array_unref(program->in_order);
	g_array_unref(program->extents);
	g_hash_table_unref(program->imports);
	g_free(program->decoded);
}

/* Narrows @region to the element of @ranges that holds @address, or to the gap. Returns the first.
 */
static const struct range *narrow(struct region *region, GArray *ranges, uint64_t address)
{
	unsigned index = ranges_after(ranges, address);
	const struct range *all = (const struct range *)ranges->data;

	if (index < ranges->len && all[index].start <= address) {
		region->start = MAX(region->start, all[index].start);
		region->end = MIN(region->end, all[index].end);
		return &all[index];
	}
	if (index)
		region->start = MAX(region->start, all[index - 1].end);
	if (index < ranges->len)
		region->end = MIN(region->end, all[index].start);
	return NULL;
}

void program_region(const struct program *program, uint64_t address, struct region *region)
{
	const struct image *image = program->image;
	const struct image_section *section;

	if (address >= region->start && address < region->end)
		return;
	*region = (struct region){ .end = UINT64_MAX };
	region->extent = narrow(region, program->extents, address);
	if (!narrow(region, image->code, address) || narrow(region, image->data, address))
		return;
	section = ranges_find(image->sections, address);
	if (!section || !section->bytes)
		return;
	region->start = MAX(region->start, section->start);
	region->end = MIN(region->end, section->end);
	region->bytes = section->bytes + (region->start - section->start);
}

void program_decode(const struct program *program, struct region *region, uint64_t address,
		    bool predicated, struct insn *insn)
{
	struct insn *cached = &program->decoded[address % CACHED_INSNS];

	program_region(program, address, region);
	if (!region->bytes)
		isa_decode(program->isa, NULL, 0, address, predicated, cached);
	else if (!cached->length || cached->address != address || cached->predicated != predicated)
		isa_decode(isa_at(program->image, address),
			   region->bytes + (address - region->start), region->end - address,
			   address, predicated, cached);
	memcpy(insn, cached, offsetof(struct insn, ops) + cached->op_count * sizeof(struct op));
}

uint64_t program_skip(const struct program *program, uint64_t address, uint64_t limit, bool data)
{
	struct region region = { 0 };
	struct insn insn;

	while (address < limit) {
		program_decode(program, &region, address, false, &insn);
		if (!region.bytes && data)
			address = region.end;
		else if (insn.pads)
			address += insn.length;
		else
			break;
	}
	return MIN(address, limit);
}

bool program_aligns(const struct program *program, uint64_t start, uint64_t address)
{
	struct region region = { 0 };
	struct insn insn;

	while (start < address) {
		program_decode(program, &region, start, false, &insn);
		start = region.bytes ? start + insn.length : region.end;
	}
	return start == address;
}

bool program_read(const struct program *program, uint64_t address, int size, int64_t *value)
{
	const struct image_section *section = ranges_find(program->image->sections, address);
	unsigned count = ABS(size);
	uint64_t raw;

	if (!section || !section->bytes || count > sizeof(raw) || section->end - address < count)
		return false;
	/* Code that is copied to RAM has its literals with it. */
	if (section->writable && !(section->code && ranges_find(program->image->data, address)))
		return false;
	raw = little_endian(section->bytes + (address - section->start), count);
	*value = size < 0 ? sign_extend(raw, 8 * count) : (int64_t)raw;
	return true;
}

const struct unwind_rule *program_rule(const struct program *program, uint64_t address)
{
	const struct row *row = ranges_find(program->cfi->rows, address);

	return row && !row->rule->calls_only ? row->rule : NULL;
}
