// SPDX-License-Identifier: MIT
/* Checks on each function: whether the rules that a trace will have can lead through it. */
#include <inttypes.h>

#include "../target/isa.h"
#include "check.h"

#define ANNOTATE "add .cfi directives or compile it with -g"

/* A function is reported for the last of these that it has, among those of one kind. */
enum trouble {
	TROUBLE_NONE,
	FILLED,
	LEAF_WITHOUT_CFI,
	ENTRY_WITHOUT_CFI,
	DERIVABLE_WITHOUT_CFI,
	WITHOUT_CFI,

	WRONG_REGISTERS,
	CORRECTED,
	WRONG_BETWEEN_CALLS,
	WRONG,

	ENTRY_WITHOUT_RETURN,
	WITHOUT_RETURN,
};

static const struct problem problems[] = {
	[FILLED] = { SEVERITY_NOTE, "no-cfi",
		     .summary = "functions with no CFI, whose rules are derived from their code" },
	[LEAF_WITHOUT_CFI] = { SEVERITY_NOTE, "no-cfi",
			       .summary = "functions with no CFI that make no calls" },
	[ENTRY_WITHOUT_CFI] = { SEVERITY_WARNING, "no-cfi",
				.advice =
					"mark it as outermost with .cfi_undefined, or list it in the "
					"space's entries" },
	[DERIVABLE_WITHOUT_CFI] = { SEVERITY_ERROR, "no-cfi",
				    .advice = ANNOTATE
				    ", or embed a packed table, which derives its rules" },
	[WITHOUT_CFI] = { SEVERITY_ERROR, "no-cfi",
			  .advice = ANNOTATE ", or list it in the space's stubs or entries" },

	[WRONG_REGISTERS] = { SEVERITY_NOTE, "wrong-cfi",
			      .summary =
				      "functions whose CFI is wrong only about registers that no "
				      "trace needs" },
	[CORRECTED] = { SEVERITY_NOTE, "wrong-cfi",
			.summary = "functions whose wrong CFI is corrected from their code" },
	[WRONG_BETWEEN_CALLS] = { SEVERITY_NOTE, "wrong-cfi",
				  .summary = "functions whose CFI is wrong only where a walk reads "
					     "the code" },
	[WRONG] = { SEVERITY_ERROR, "wrong-cfi",
		    .advice =
			    "correct its .cfi directives, or embed a packed table, which corrects them" },

	[ENTRY_WITHOUT_RETURN] = { SEVERITY_NOTE, "no-return-address",
				   .summary =
					   "start-up code and tasks that save no return address" },
	[WITHOUT_RETURN] = { SEVERITY_ERROR, "no-return-address",
			     .advice =
				     "compile it with -fno-omit-frame-pointer, or if it is outlined, -mno-outline" },
};

/* The stretches of code with one kind of trouble that have been seen in one function. */
struct tally {
	struct check *check;
	GArray *declared; /* struct range */
	const char *message;

	const struct symbol *function; /* NULL for code with no name */
	uint64_t start;
	enum trouble trouble;
	json_t *faults;
};

struct contents {
	bool runs, calls;
};

/* Data that is not marked as such soon comes to something that is no instruction. */
static struct contents contents_of(const struct image *image, uint64_t start, uint64_t end)
{
	struct contents contents = { 0 };
	struct insn insn;

	while (start < end && !contents.calls) {
		const struct range *data = ranges_find(image->data, start);
		size_t size;
		const uint8_t *bytes = image_bytes(image, start, &size);

		isa_decode(isa_at(image, start), bytes, size, start, false, &insn);
		start = data ? data->end : start + insn.length;
		if (data || insn.pads || insn.flow == FLOW_STOP)
			continue;
		if (insn.flow == FLOW_UNKNOWN)
			break;
		contents.runs = true;
		contents.calls = insn.flow == FLOW_CALL &&
				 (insn.via != REG_ZERO || ranges_find(image->code, insn.target));
	}
	return contents;
}

static void report(struct tally *tally)
{
	const struct symbol *function = tally->function;
	g_autofree char *name = NULL;
	json_t *finding;

	if (!tally->trouble)
		return;
	name = function ? symbol_demangle(function->name, false)
			: g_strdup_printf("0x%" PRIx64, tally->start);
	finding = add_finding(tally->check, &problems[tally->trouble], name, "%s%s %s",
			      function ? "" : "the code at ", name, tally->message);
	json_object_set_new(finding, "address",
			    json_address(function ? function->start : tally->start));
	if (tally->faults)
		json_object_set_new(finding, "faults", g_steal_pointer(&tally->faults));
	tally->trouble = TROUBLE_NONE;
}

/* Returns false if the code is a declared stub or entry, whose CFI is never used. */
static bool count(struct tally *tally, uint64_t address, enum trouble trouble)
{
	const struct check *check = tally->check;
	const struct symbol *function = image_function(check->image, address);
	GArray *fdes = check->cfi->ranges;

	if (!trouble || ranges_find(tally->declared, address))
		return false;
	if (function != tally->function ||
	    (!function && ranges_after(fdes, address) != ranges_after(fdes, tally->start)))
		report(tally);
	if (!tally->trouble)
		tally->start = address;
	tally->function = function;
	tally->trouble = MAX(tally->trouble, trouble);
	return true;
}

/* The language runtime's own stubs, which no user can annotate. */
static bool is_runtime_stub(const struct symbol *function)
{
	static const char *const names[] = {
		"_init",	"_fini",       "deregister_tm_clones",	"register_tm_clones",
		"call_weak_fn", "frame_dummy", "__do_global_dtors_aux", "__cxa_end_cleanup",
		NULL,
	};

	return function && g_strv_contains(names, function->name);
}

static bool is_root(const struct check *check, const struct symbol *function)
{
	return function && (function->start == check->image->entry ||
			    ranges_find(check->analysis->roots, function->start));
}

/* The code has no CFI. @derived is the one rule that the analysis gives it, or NULL. */
static enum trouble trouble_without_cfi(const struct check *check, uint64_t start, uint64_t end,
					const struct unwind_rule *derived)
{
	const struct image *image = check->image;
	const struct symbol *function = image_function(image, start);
	struct contents contents = contents_of(image, start, end);
	bool has_frame = derived && !isa_of(image)->reviewed &&
			 derived->cfa_offset != rule_on_entry(image->target).cfa_offset;

	if (!contents.runs || is_runtime_stub(function) || (!function && !contents.calls))
		return TROUBLE_NONE;
	if (derived && check->repaired)
		return FILLED;
	if (!contents.calls && !has_frame)
		return LEAF_WITHOUT_CFI;
	if ((derived && rule_is_outermost(derived)) || is_root(check, function))
		return ENTRY_WITHOUT_CFI;
	return derived ? DERIVABLE_WITHOUT_CFI : WITHOUT_CFI;
}

/* Lowers @end to the next edge of any of @ranges after @address. Returns the one that holds it. */
static const void *clip(GArray *ranges, uint64_t address, uint64_t *end)
{
	unsigned index = ranges_after(ranges, address);
	const struct range *range;

	if (index == ranges->len)
		return NULL;
	range = (const void *)(ranges->data + (size_t)index * g_array_get_element_size(ranges));
	*end = MIN(*end, range->start > address ? range->start : range->end);
	return range->start > address ? NULL : range;
}

static void check_missing_cfi(struct tally *tally)
{
	const struct check *check = tally->check;

	tally->message = "has no CFI";
	for_each_in(struct range, code, check->image->code) {
		for (uint64_t start = code->start, end; start < code->end; start = end) {
			const struct row *derived;

			end = code->end;
			if (clip(check->cfi->rows, start, &end))
				continue;
			clip(check->image->functions, start, &end);
			clip(tally->declared, start, &end);
			derived = clip(check->analysis->rows, start, &end);
			count(tally, start,
			      trouble_without_cfi(check, start, end,
						  derived ? derived->rule : NULL));
		}
	}
	report(tally);
}

static bool lacks_return_address(const struct unwind_rule *rule)
{
	return rule->columns[rule->return_column].kind == PLACE_LOST;
}

static enum trouble trouble_with_cfi(const struct check *check, const struct finding *fault)
{
	if (!fault->stated || lacks_return_address(fault->derived))
		return TROUBLE_NONE;
	if (fault->harm != HARM_FRAME)
		return WRONG_REGISTERS;
	if (check->repaired)
		return CORRECTED;
	if (isa_of(check->image)->reviewed &&
	    !contents_of(check->image, fault->start, fault->end).calls)
		return WRONG_BETWEEN_CALLS;
	return WRONG;
}

static json_t *describe_fault(const struct image *image, const struct finding *fault)
{
	return json_pack("{s:o, s:o, s:o, s:o, s:o}", "start", json_address(fault->start), "end",
			 json_address(fault->end), "instruction",
			 json_take(instruction_text(image, fault->start)), "stated",
			 json_take(rule_text(image->target, fault->stated)), "derived",
			 json_take(rule_text(image->target, fault->derived)));
}

static void check_false_cfi(struct tally *tally)
{
	const struct check *check = tally->check;

	tally->message = "has wrong CFI";
	for_each_in(struct finding, fault, check->analysis->findings) {
		if (!count(tally, fault->start, trouble_with_cfi(check, fault)))
			continue;
		if (!tally->faults)
			tally->faults = json_array();
		json_array_append_new(tally->faults, describe_fault(check->image, fault));
	}
	report(tally);
}

static bool is_called(const struct check *check, const struct symbol *function)
{
	return function && ranges_find(check->analysis->called, function->start) &&
	       !is_root(check, function) && !is_runtime_stub(function);
}

/* No table can mend this. It is harmless in a task's entry, which is reached through a pointer. */
static void check_return_addresses(struct tally *tally)
{
	const struct check *check = tally->check;

	tally->message = "makes calls without saving its return address";
	for_each_in(struct row, row, check->analysis->rows) {
		for (uint64_t start = row->start, end; start < row->end; start = end) {
			const struct symbol *function;

			end = row->end;
			if (!lacks_return_address(row->rule))
				break;
			function = clip(check->image->functions, start, &end);
			if (contents_of(check->image, start, end).calls)
				count(tally, start,
				      is_called(check, function) ? WITHOUT_RETURN
								 : ENTRY_WITHOUT_RETURN);
		}
	}
	report(tally);
}

void check_functions(struct check *check)
{
	g_autoptr(GArray) declared = declared_ranges(check->image);
	struct tally tally = { check, declared, .trouble = TROUBLE_NONE };

	check_missing_cfi(&tally);
	check_false_cfi(&tally);
	check_return_addresses(&tally);
}
