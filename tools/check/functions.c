// SPDX-License-Identifier: MIT
/* Checks on each function: that it has CFI, and that its code bears the CFI out. */
#include <inttypes.h>

#include "check.h"

#define ANNOTATE "add .cfi directives or compile it with -g"

static void name_function(json_t *finding, const struct symbol *function, uint64_t address)
{
	json_object_set_new(finding, "function",
			    json_take(function ? symbol_demangle(function->name, false) : NULL));
	json_object_set_new(finding, "address", json_address(address));
}

/* The C runtime's own start-up and shut-down stubs, which no user can annotate. */
static bool is_runtime_stub(const struct symbol *function)
{
	static const char *const names[] = {
		"_init",	"_fini",       "deregister_tm_clones",	"register_tm_clones",
		"call_weak_fn", "frame_dummy", "__do_global_dtors_aux", NULL,
	};

	return g_strv_contains(names, function->name);
}

static void report_missing(struct check *check, const struct symbol *function)
{
	bool derived = ranges_cover(check->analysis->rows, function->start, function->end);
	bool is_entry = function->start == check->image->entry;
	g_autofree char *name = symbol_demangle(function->name, false);
	enum severity severity = SEVERITY_ERROR;
	const char *advice =
		derived ? ANNOTATE ", or embed a packed table, which derives its rules" : ANNOTATE;

	/* A label that the analysis cannot follow may well not be code. */
	if (is_entry || (!derived && !function->function))
		severity = SEVERITY_WARNING;
	if (is_entry)
		advice =
			"mark it as outermost with .cfi_undefined, or list it in the space's entries";
	if (derived && check->repaired) {
		severity = SEVERITY_NOTE;
		advice = "nothing: the packed table has rules derived from its code";
	}
	name_function(add_finding(check, severity, "no-cfi", advice, "%s has no CFI", name),
		      function, function->start);
}

void check_missing_cfi(struct check *check)
{
	for_each_in(struct symbol, function, check->image->functions)
		if (!ranges_cover(check->cfi->rows, function->start, function->end) &&
		    !is_runtime_stub(function))
			report_missing(check, function);
}

static json_t *describe_fault(const struct image *image, const struct finding *fault)
{
	return json_pack("{s:o, s:o, s:o, s:o, s:o}", "start", json_address(fault->start), "end",
			 json_address(fault->end), "instruction",
			 json_take(instruction_text(image, fault->start)), "stated",
			 json_take(rule_text(image->target, fault->stated)), "derived",
			 json_take(rule_text(image->target, fault->derived)));
}

/* Returns the list that the function's faults go in. */
static json_t *report_false(struct check *check, const struct symbol *function, uint64_t address)
{
	g_autofree char *name = function ? symbol_demangle(function->name, false)
					 : g_strdup_printf("the code at 0x%" PRIx64, address);
	const char *advice =
		check->repaired
			? "nothing: the packed table has the corrected rules"
			: "correct its .cfi directives, or embed a packed table, which corrects them";
	json_t *finding = add_finding(check, check->repaired ? SEVERITY_NOTE : SEVERITY_ERROR,
				      "wrong-cfi", advice, "%s has wrong CFI", name);
	json_t *faults = json_array();

	name_function(finding, function, function ? function->start : address);
	json_object_set_new(finding, "faults", faults);
	return faults;
}

void check_false_cfi(struct check *check)
{
	const void *last_owner = NULL;
	json_t *faults = NULL;

	for_each_in(struct finding, fault, check->analysis->findings) {
		const struct symbol *function = image_function(check->image, fault->start);
		const void *owner =
			function ? function : ranges_find(check->cfi->ranges, fault->start);

		if (!fault->stated)
			continue;
		if (!faults || owner != last_owner)
			faults = report_false(check, function, fault->start);
		last_owner = owner;
		json_array_append_new(faults, describe_fault(check->image, fault));
	}
}
