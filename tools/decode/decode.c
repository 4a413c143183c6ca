// SPDX-License-Identifier: MIT
/* unspool decode: from a crash to a line of source, and from a fleet's uploads to its bugs. */
#include <stdio.h>
#include <unistd.h>

#include <glib/gstdio.h>

#include "../base/file.h"
#include "../base/folder.h"
#include "../base/progress.h"
#include "../base/verb.h"
#include "../fleet/backlog.h"
#include "../fleet/fleet.h"
#include "../input/input.h"
#include "core.h"
#include "resolve.h"
#include "samples.h"
#include "show.h"

#define FEW_CRASHES 4 /* are shown whole, and more as a summary */

static char **elf_paths, **source_roots, **fingerprints, *core_path, *html_path;
static gboolean each, traces, as_is, force, addresses, folded;

struct decoding {
	struct builds *builds;
	struct spill *spill;
	struct spill_list inputs; /* their paths */
	size_t input_count;
	const char *overwritten; /* an output that is one of them */

	struct backlog *backlog;
	struct fleet *fleet;
	struct input input; /* the one being read */
	const char *source; /* its name */
	unsigned findings;  /* crashes and problems in it */
	enum status status;
};

static void on_problem(void *context, unsigned line, const char *message)
{
	struct decoding *decoding = context;

	decoding->findings++;
	decoding->status = MAX(decoding->status, STATUS_FINDINGS);
	if (line)
		complain("%s:%u: %s", decoding->source, line, message);
	else
		complain("%s: %s", decoding->source, message);
	fleet_add_error(decoding->fleet, decoding->source, line, message);
}

/* A crash that was previewed has been resolved, and needs only its places again. */
static bool resolve(struct decoding *decoding, struct crash *crash)
{
	struct resolve_options options = { as_is, force, decoding->source };
	g_autoptr(GError) error = NULL;

	builds_trim(decoding->builds);
	if (crash->was_tried) {
		crash_locate(crash);
		return *crash->fingerprint;
	}
	crash->was_tried = true;
	crash_resolve(crash, decoding->builds, &options, &error);
	for (unsigned n = 0; n < crash->faults->len; n++)
		on_problem(decoding, crash->line, crash->faults->pdata[n]);
	if (error)
		on_problem(decoding, crash->line, error->message);
	return !error;
}

static void on_preview(void *context, struct crash *crash)
{
	if (resolve(context, crash))
		show_crash(crash, source_roots);
}

static void count_crash(struct decoding *decoding, struct crash *crash)
{
	if (resolve(decoding, crash))
		fleet_add(decoding->fleet, crash, decoding->source);
	else
		crash_free(crash);
}

static void on_crash(void *context, struct crash *crash)
{
	struct decoding *decoding = context;

	decoding->findings++;
	if (!crash->was_tried && decoding->builds->all->len > BUILDS_KEPT_OPEN &&
	    backlog_defer(decoding->backlog, crash, decoding->source))
		crash_free(crash);
	else
		count_crash(decoding, crash);
}

static bool is_stream(const char *path)
{
	GStatBuf file;

	return g_str_equal(path, "-") || (!g_stat(path, &file) && S_ISCHR(file.st_mode));
}

static void read_input(struct decoding *decoding, const char *path, bool may_be_live)
{
	struct crash_sink sink = { on_crash, on_problem, on_preview, decoding };
	g_autoptr(GError) error = NULL;

	decoding->input =
		(struct input){ path, decoding->builds, force, may_be_live && is_stream(path) };
	decoding->source = g_str_equal(path, "-") ? "stdin" : path;
	decoding->findings = 0;
	if (decoding->input.live)
		progress_stop();
	if (!input_read(&decoding->input, &sink, &error)) {
		on_problem(decoding, 0, error->message);
		decoding->status = STATUS_ERROR;
	} else if (!decoding->findings && !decoding->input.live) {
		on_problem(decoding, 0,
			   "no crash in it: no record, printed report or core; "
			   "read a depot or a list with --addresses");
	}
}

static void read_inputs(struct decoding *decoding, bool may_be_live)
{
	struct crash *crash;
	char *name;

	for (size_t n = 0; (name = spill_take(decoding->spill, &decoding->inputs, NULL)); n++) {
		progress("reading inputs", n, decoding->input_count);
		read_input(decoding, name, may_be_live);
		g_free(name);
	}
	for (size_t n = 0; (crash = backlog_take(decoding->backlog, &name)); n++) {
		progress("decoding crashes", n, backlog_size(decoding->backlog));
		decoding->source = name;
		count_crash(decoding, crash);
		g_free(name);
	}
	fleet_settle(decoding->fleet);
}

/* An ELF file among the inputs is one more for -e, and the last run's page is none. */
static void add_input(const char *path, void *context)
{
	struct decoding *decoding = context;

	progress("listing inputs", decoding->input_count, 0);
	if (builds_add_if_image(decoding->builds, path) ||
	    (html_path && file_is_same(path, html_path) && is_fleet_page(path)))
		return;
	if (core_path && file_is_same(path, core_path))
		decoding->overwritten = core_path;
	spill_append_text(decoding->spill, &decoding->inputs, path);
	decoding->input_count++;
}

static bool gather(struct decoding *decoding, char *const *operands, GError **error)
{
	for (char **path = elf_paths; path && *path; path++)
		if (!builds_add(decoding->builds, *path, error))
			return false;
	for (; *operands; operands++) {
		size_t before = decoding->input_count + decoding->builds->offered;

		if (!g_file_test(*operands, G_FILE_TEST_IS_DIR))
			add_input(*operands, decoding);
		else if (!visit_folder(*operands, add_input, decoding, error))
			return false;
		else if (decoding->input_count + decoding->builds->offered == before)
			return fail(error, "%s: the folder is empty", *operands);
	}
	if (!decoding->input_count && isatty(fileno(stdin)))
		return fail(error, "give a crash to decode, or pipe a log in");
	if (!decoding->input_count)
		add_input("-", decoding);
	return true;
}

static bool holds_data(const char *path)
{
	GStatBuf file;

	return !g_stat(path, &file) && S_ISREG(file.st_mode) && file.st_size;
}

/* Only an earlier output is replaced, since a slip of the arguments must not cost the evidence. */
static bool check_outputs(const struct decoding *decoding, GError **error)
{
	if (core_path &&
	    (decoding->overwritten || (holds_data(core_path) && !is_core_file(core_path))))
		return fail(error, "%s is an input or no core, so --core leaves it alone",
			    core_path);
	if (html_path && holds_data(html_path) && !is_fleet_page(html_path))
		return fail(error, "%s is no page that unspool wrote, so --html leaves it alone",
			    html_path);
	return true;
}

/* Of the commonest crash that can have one. */
static bool write_core(struct fleet *fleet, GError **error)
{
	for (unsigned n = 0; n < fleet->groups->len; n++) {
		const struct crash *crash = group_example(fleet, fleet->groups->pdata[n]);
		g_autoptr(GBytes) core = core_make(crash);

		if (core)
			return core_write(core, crash, core_path, error);
	}
	return fail(error, "%s is not written: a core needs a record with stack bytes", core_path);
}

static void print_text(const struct decoding *decoding)
{
	struct fleet *fleet = decoding->fleet;
	bool wants_traces = each || traces || fingerprints;
	bool has_summary = fleet->count > FEW_CRASHES && !each && !fingerprints;

	if (has_summary && decoding->input.live)
		putchar('\n');
	if (has_summary)
		fleet_print_summary(fleet,
				    !traces && fleet->groups->len > 1 && !decoding->input.live);
	/* A live log has shown its traces as they came. */
	if (decoding->input.live || (has_summary && !wants_traces && fleet->groups->len > 1))
		return;
	if (has_summary)
		putchar('\n');
	fleet_print_traces(fleet, decoding->input_count > 1, source_roots);
}

static void decode(struct decoding *decoding, const struct invocation *invocation, GError **error)
{
	struct fleet *fleet = decoding->fleet;

	if (!gather(decoding, invocation->operands, error) || !check_outputs(decoding, error))
		return;
	read_inputs(decoding,
		    decoding->input_count == 1 && !invocation->json && !core_path && !fingerprints);
	if (fingerprints && !fleet_choose(fleet, fingerprints, error))
		return;
	if (html_path)
		fleet_write_html(fleet, html_path, source_roots, error);
	progress_stop();
	if (invocation->json)
		fleet_print_json(fleet, source_roots);
	else
		print_text(decoding);
	if (core_path && !*error)
		write_core(fleet, error);
}

static enum status decode_addresses(const struct invocation *invocation, GError **error)
{
	enum samples_format format = invocation->json ? SAMPLES_JSON : SAMPLES_TEXT;
	enum status status = STATUS_ERROR;
	struct builds *builds = builds_new();
	const char *input = NULL;

	if (each || traces || as_is || fingerprints || html_path || core_path || source_roots ||
	    (folded && invocation->json))
		fail(error,
		     "only -e and --force go with --folded, and --json too with --addresses");
	for (char **path = elf_paths; path && *path && !*error; path++)
		builds_add(builds, *path, error);
	for (char **path = invocation->operands; *path && !*error; path++) {
		if (builds_add_if_image(builds, *path))
			continue;
		if (input)
			fail(error, "give one export or list of addresses at a time");
		input = *path;
	}
	if (!*error && !input && isatty(fileno(stdin)))
		fail(error, "give an export or a list of addresses, or pipe one in");
	if (!*error)
		status = samples_decode(input ? input : "-", builds,
					folded ? SAMPLES_FOLDED : format, force, error);
	builds_free(builds);
	return *error ? STATUS_ERROR : status;
}

static enum status decode_crashes(const struct invocation *invocation, GError **error)
{
	struct decoding decoding = { .builds = builds_new(), .spill = spill_new() };

	decoding.backlog = backlog_new(decoding.spill);
	decoding.fleet = fleet_new(decoding.builds, decoding.spill, each);
	progress_start();
	decode(&decoding, invocation, error);
	progress_stop();
	fleet_free(decoding.fleet);
	backlog_free(decoding.backlog);
	builds_free(decoding.builds);
	spill_close(decoding.spill, *error ? NULL : error);
	return *error ? STATUS_ERROR : decoding.status;
}

static enum status run_decode(const struct invocation *invocation, GError **error)
{
	return (addresses || folded ? decode_addresses : decode_crashes)(invocation, error);
}

static const GOptionEntry options[] = {
	{ "elf", 'e', 0, G_OPTION_ARG_FILENAME_ARRAY, &elf_paths,
	  "An ELF file, or a folder to search by build ID", "PATH" },
	{ "source", 's', 0, G_OPTION_ARG_FILENAME_ARRAY, &source_roots,
	  "Where the sources are, if they have moved", "FOLDER" },
	{ "group", 'g', 0, G_OPTION_ARG_STRING_ARRAY, &fingerprints,
	  "Show only the group with this fingerprint, or the start of one", "FINGERPRINT" },
	{ "traces", 0, 0, G_OPTION_ARG_NONE, &traces,
	  "Follow the summary with a trace for each group", NULL },
	{ "each", 0, 0, G_OPTION_ARG_NONE, &each, "Show every crash, not one for each fingerprint",
	  NULL },
	{ "html", 0, 0, G_OPTION_ARG_FILENAME, &html_path,
	  "Also write the summary and the traces as one web page", "FILE" },
	{ "core", 0, 0, G_OPTION_ARG_FILENAME, &core_path, "Also write an ELF core for GDB",
	  "FILE" },
	{ "addresses", 0, 0, G_OPTION_ARG_NONE, &addresses,
	  "Read a stack depot's export, or lines of return addresses", NULL },
	{ "folded", 0, 0, G_OPTION_ARG_NONE, &folded,
	  "Read the same, and print folded stacks for a flame graph", NULL },
	{ "as-is", 0, 0, G_OPTION_ARG_NONE, &as_is,
	  "Show the frames that the target found, with no walk of the saved stack", NULL },
	{ "force", 0, 0, G_OPTION_ARG_NONE, &force,
	  "Use the one ELF file even if its build ID differs", NULL },
	G_OPTION_ENTRY_NULL,
};

const struct verb decode_verb = {
	.name = "decode",
	.operands = "[CRASH...]",
	.summary = "Turn crash records, logs and cores into functions and lines",
	.details =
		"A crash is a record in binary, hex or base64, a dump of memory that holds one,\n"
		"a serial log, an ELF core, or a folder of them. With none, a log is copied from\n"
		"standard input, and each crash is decoded as it ends. More than a few crashes\n"
		"are summarised, one line for each bug.\n\n"
		"Examples:\n"
		"  unspool decode -e firmware.elf serial.log\n"
		"  picocom /dev/ttyACM0 | unspool decode -e firmware.elf\n"
		"  unspool decode -e releases/ --html fleet.html uploads/\n"
		"  unspool decode -e releases/ --group 3fa91c uploads/\n"
		"  unspool decode -e firmware.elf --core crash.core record.bin\n",
	.options = options,
	.max_operands = G_MAXUINT,
	.run = run_decode,
};
