// SPDX-License-Identifier: MIT
/* unspool check: says whether an image will unwind, and what to change if not. */
#include "check.h"

#include <stdio.h>

#include "../base/verb.h"

/* The text shows this many of one function's faults. JSON has them all. */
#define MAX_FAULTS_SHOWN 3

static const char *const severity_names[SEVERITIES] = { "note", "warning", "error" };

static struct {
	char *table;
	gboolean strict;
} flags;

json_t *add_finding(struct check *check, enum severity severity, const char *kind,
		    const char *advice, const char *format, ...)
{
	json_t *finding;
	va_list arguments;

	va_start(arguments, format);
	finding = json_pack("{s:s, s:s, s:o, s:s}", "severity", severity_names[severity], "kind",
			    kind, "message", json_take(g_strdup_vprintf(format, arguments)),
			    "advice", advice);
	va_end(arguments);
	json_array_append_new(check->findings, finding);
	check->counts[severity]++;
	return finding;
}

static void print_faults(json_t *faults)
{
	size_t count = json_array_size(faults);

	for (size_t i = 0; i < MIN(count, MAX_FAULTS_SHOWN); i++) {
		json_t *fault = json_array_get(faults, i);

		printf("    %s  %s\n", json_field(fault, "start"),
		       json_field(fault, "instruction"));
		printf("      CFI says   %s\n", json_field(fault, "stated"));
		printf("      code does  %s\n", json_field(fault, "derived"));
	}
	if (count > MAX_FAULTS_SHOWN)
		printf("    and %zu more\n", count - MAX_FAULTS_SHOWN);
}

static void print_finding(json_t *finding)
{
	static const enum style styles[SEVERITIES] = { STYLE_DIM, STYLE_WARNING, STYLE_ERROR };
	g_autofree char *message = printable(json_field(finding, "message"));
	enum severity severity = SEVERITY_NOTE;

	while (severity < SEVERITY_ERROR &&
	       !g_str_equal(severity_names[severity], json_field(finding, "severity")))
		severity++;
	print_styled(styles[severity], "%s:", severity_names[severity]);
	printf(" %s\n", message);
	print_faults(json_object_get(finding, "faults"));
	if (severity != SEVERITY_NOTE)
		print_styled(STYLE_DIM, "    fix: %s\n", json_field(finding, "advice"));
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
	size_t i;

	print_styled(STYLE_HEADING, "%s", path);
	printf(": %s, %u functions, %s %s\n", image->target->name, image->functions->len,
	       image->has_build_id ? "build ID" : "digest", id);
	json_array_foreach(check->findings, i, item)
		print_finding(item);
	json_object_foreach(bytes, part, item) {
		printf("%s%s %" JSON_INTEGER_FORMAT, separator, part, json_integer_value(item));
		separator = ", ";
	}
	print_styled(passed ? STYLE_GOOD : STYLE_ERROR, "\n%s", passed ? "passed" : "failed");
	printf(": errors %u, warnings %u, repaired in the packed table %u\n",
	       check->counts[SEVERITY_ERROR], check->counts[SEVERITY_WARNING],
	       check->counts[SEVERITY_NOTE]);
}

static bool examine(struct check *check, bool json)
{
	const struct image *image = check->image;
	json_auto_t *findings = json_array(), *bytes = bytes_spent(check);
	bool passed;

	check->findings = findings;
	check_table(check, !flags.table);
	check_sections(check);
	check_missing_cfi(check);
	check_false_cfi(check);
	passed = flags.strict ? !json_array_size(findings) : !check->counts[SEVERITY_ERROR];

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

static enum status run_check(const struct invocation *invocation, GError **error)
{
	g_autoptr(Image) image = image_open(invocation->operands[0], error);
	g_autoptr(ImageCfi) cfi = image ? cfi_load(image) : NULL;
	g_autoptr(Analysis) analysis = NULL;
	g_autofree char *given = NULL;
	struct check check = { .image = image, .cfi = cfi };

	if (!image)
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
	analysis = analysis_run(image, cfi);
	check.analysis = analysis;
	return examine(&check, invocation->json) ? STATUS_OK : STATUS_FINDINGS;
}

const struct verb check_verb = {
	.name = "check",
	.operands = "ELF",
	.summary = "Say whether an image will unwind, and what to change",
	.details = "The exit status is 1 if some trace would be wrong or cut short.\n\n"
		   "Examples:\n"
		   "  unspool check firmware.elf\n"
		   "  unspool check --strict --table kernel.unspool kernel.elf\n",
	.options =
		(const GOptionEntry[]){
			{ "table", 0, 0, G_OPTION_ARG_FILENAME, &flags.table,
			  "Check this table in place of an embedded one", "FILE" },
			{ "strict", 0, 0, G_OPTION_ARG_NONE, &flags.strict,
			  "Fail on any finding, even one that the table repairs", NULL },
			G_OPTION_ENTRY_NULL,
		},
	.min_operands = 1,
	.max_operands = 1,
	.run = run_check,
};
