// SPDX-License-Identifier: MIT
/* unspool check: says whether an image will unwind, and what to change if not. */
#include "check.h"

#include <stdio.h>

#include "../base/verb.h"

static struct {
	char *table, *waivers;
	gboolean strict, verbose;
} flags;

json_t *add_finding(struct check *check, const struct problem *problem, const char *function,
		    const char *format, ...)
{
	bool waived = is_waived(check, problem->kind, function);
	enum severity severity = waived ? SEVERITY_NOTE : problem->severity;
	json_t *finding;
	va_list arguments;

	va_start(arguments, format);
	finding = json_pack("{s:s, s:s, s:o, s:s?, s:s*, s:o*, s:o*}", "severity",
			    severity_names[severity], "kind", problem->kind, "message",
			    json_take(g_strdup_vprintf(format, arguments)), "advice",
			    problem->advice, "summary", waived ? "waived" : problem->summary,
			    "function", function ? json_text(function) : NULL, "waived",
			    waived ? json_true() : NULL);
	va_end(arguments);
	json_array_append_new(check->findings, finding);
	++*(waived ? &check->waived : &check->counts[severity]);
	return finding;
}

static json_t *bytes_spent(const struct check *check)
{
	const struct image *image = check->image;
	const struct pack_options defaults = { 0 };
	struct pack_report report = { 0 };
	g_autoptr(GBytes) table = pack_rows(image, check->analysis->rows, &defaults, &report, NULL);
	const struct {
		const char *name;
		uint64_t size;
	} parts[] = {
		{ "code", ranges_cover(image->code, 0, UINT64_MAX) },
		{ ".eh_frame", image->cfi[CFI_EH_FRAME].size },
		{ ".eh_frame_hdr", image->eh_frame_hdr.size },
		{ ".debug_frame", image->cfi[CFI_DEBUG_FRAME].size },
		{ ".ARM.exidx", image->cfi[CFI_EXIDX].size },
		{ ".ARM.extab", image->extab.size },
		{ "reserved", image->reserved.size },
		{ "packed rules", table ? report.unwind_bytes : 0 },
		{ "packed names", table ? report.name_bytes : 0 },
	};
	json_t *bytes = json_object();

	for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
		if (parts[i].size)
			json_object_set_new(bytes, parts[i].name,
					    json_integer((json_int_t)parts[i].size));
	return bytes;
}

static void print_text(const struct check *check, json_t *bytes, bool passed)
{
	const struct image *image = check->image;
	g_autofree char *path = printable(image->path);
	g_autofree char *id = hex_string(image->id, image->id_size);
	const char *part, *separator = "bytes: ";
	json_t *item;

	print_styled(STYLE_HEADING, "%s", path);
	printf(": %s, %u functions, %s %s\n", image->target->name, image->functions->len,
	       image->has_build_id ? "build ID" : "digest", id);
	print_findings(check->findings, flags.verbose);
	json_object_foreach(bytes, part, item) {
		printf("%s%s %lld", separator, part, (long long)json_integer_value(item));
		separator = ", ";
	}
	print_styled(passed ? STYLE_GOOD : STYLE_ERROR, "\n%s", passed ? "passed" : "failed");
	printf(": errors %u, warnings %u, notes %u, waived %u\n", check->counts[SEVERITY_ERROR],
	       check->counts[SEVERITY_WARNING], check->counts[SEVERITY_NOTE], check->waived);
}

static bool examine(struct check *check, bool json)
{
	const struct image *image = check->image;
	json_auto_t *findings = json_array(), *bytes = bytes_spent(check);
	bool passed;

	check->findings = findings;
	check_table(check, !flags.table);
	check_sections(check);
	check_functions(check);
	check_waivers(check);
	passed = flags.strict ? json_array_size(findings) == check->waived
			      : !check->counts[SEVERITY_ERROR];

	if (json)
		json_print(json_pack("{s:o, s:s, s:o, s:b, s:i, s:O, s:O}", "file",
				     json_text(image->path), "architecture", image->target->name,
				     "id", json_take(hex_string(image->id, image->id_size)),
				     "passed", passed, "functions", image->functions->len, "bytes",
				     bytes, "findings", findings));
	else
		print_text(check, bytes, passed);
	check->findings = NULL;
	return passed;
}

/* A table may well be embedded in such an image, but nothing is left to check it against. */
static bool looks_stripped(const struct image *image, const struct image_cfi *cfi)
{
	return !cfi->rows->len && !cfi->damaged &&
	       (!image->functions->len || (image->reserved.size && image->reserved.bytes[0]));
}

/* The CFI that the target can read, if that describes most of the code. */
static struct image_cfi *load_direct_cfi(const struct image *image)
{
	struct image_cfi *cfi;
	unsigned kinds = 0;
	size_t size;

	for (enum cfi_kind kind = 0; kind < CFI_KINDS; kind++)
		if (image->cfi[kind].size &&
		    image_bytes(image, image->cfi[kind].address, &size) == image->cfi[kind].bytes)
			kinds |= 1U << kind;
	cfi = cfi_load_kinds(image, kinds);
	if (!pack_require_cfi(image, cfi, NULL))
		g_clear_pointer(&cfi, cfi_free);
	return cfi;
}

static enum status run_check(const struct invocation *invocation, GError **error)
{
	g_autoptr(Image) image = image_open(invocation->operands[0], error);
	g_autoptr(ImageCfi) cfi = image ? cfi_load(image) : NULL;
	g_autoptr(ImageCfi) direct = NULL;
	g_autoptr(Analysis) analysis = NULL;
	g_autoptr(GPtrArray) waivers = image ? waivers_load(flags.waivers, error) : NULL;
	g_autofree char *given = NULL;
	struct check check = { .image = image, .waivers = waivers };

	if (!waivers)
		return STATUS_ERROR;
	if (looks_stripped(image, cfi)) {
		fail(error,
		     "%s: it has been stripped of its CFI; check the image from before that, "
		     "or put its debug file beside it",
		     image->path);
		return STATUS_FINDINGS;
	}
	if (!cfi_require(image, cfi, error))
		return STATUS_FINDINGS;
	check.table = image->reserved;
	if (flags.table) {
		if (!g_file_get_contents(flags.table, &given, &check.table.size, error))
			return STATUS_ERROR;
		check.table.bytes = (const uint8_t *)given;
	}
	if (!check.table.size && !flags.table)
		direct = load_direct_cfi(image);
	check.direct = direct;
	check.cfi = direct ? direct : cfi;
	analysis = analysis_run(image, check.cfi);
	check.analysis = analysis;
	return examine(&check, invocation->json) ? STATUS_OK : STATUS_FINDINGS;
}

const struct verb check_verb = {
	.name = "check",
	.operands = "ELF",
	.summary = "Say whether an image will unwind, and what to change",
	.details = "The exit status is 1 if some trace would be false or cut short. Each line\n"
		   "of a file of waivers has a kind of finding and, if it concerns a function, a\n"
		   "name in which * and ? are wildcards.\n\n"
		   "Examples:\n"
		   "  unspool check firmware.elf\n"
		   "  unspool check --strict --table kernel.unspool kernel.elf\n",
	.options =
		(const GOptionEntry[]){
			{ "table", 0, 0, G_OPTION_ARG_FILENAME, &flags.table,
			  "Check this table in place of an embedded one", "FILE" },
			{ "strict", 0, 0, G_OPTION_ARG_NONE, &flags.strict,
			  "Fail on any finding, even one that the table repairs", NULL },
			{ "waivers", 0, 0, G_OPTION_ARG_FILENAME, &flags.waivers,
			  "Let the findings that this file lists pass", "FILE" },
			{ "verbose", 'v', 0, G_OPTION_ARG_NONE, &flags.verbose,
			  "List every finding in full", NULL },
			G_OPTION_ENTRY_NULL,
		},
	.min_operands = 1,
	.max_operands = 1,
	.run = run_check,
};
