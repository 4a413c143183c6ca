// SPDX-License-Identifier: MIT
/* unspool decode: from a crash to a line of source. */
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../base/file.h"
#include "../base/verb.h"
#include "core.h"
#include "input.h"
#include "resolve.h"
#include "show.h"

#define SOURCES_SHOWN 3
#define CORE_MODE     0600 /* a stack may hold secrets */

static char **elf_paths, **source_roots, *core_path;
static gboolean each, as_is, force;

/* The crashes that share a fingerprint. */
struct group {
	struct crash *example;
	unsigned count;
	GPtrArray *sources; /* the inputs that they came from */
};

struct decoding {
	struct input_options input;
	bool json;
	const char *source;   /* the input being read */
	unsigned findings;    /* crashes and problems in it */
	GPtrArray *groups;    /* in order of first sight */
	GHashTable *by_print; /* the same */
	json_t *errors;
	enum status status;
};

static void group_free(void *pointer)
{
	struct group *group = pointer;

	crash_free(group->example);
	g_ptr_array_unref(group->sources);
	g_free(group);
}

static void on_problem(void *context, unsigned line, const char *message)
{
	struct decoding *decoding = context;

	decoding->findings++;
	decoding->status = MAX(decoding->status, STATUS_FINDINGS);
	fflush(stdout);
	if (line)
		complain("%s:%u: %s", decoding->source, line, message);
	else
		complain("%s: %s", decoding->source, message);
	if (decoding->json)
		json_array_append_new(decoding->errors,
				      json_pack("{so so so}", "source", json_text(decoding->source),
						"line", line ? json_integer(line) : json_null(),
						"message", json_text(message)));
}

/* An example should be whole, and have a stack to look at. */
static int worth(const struct crash *crash)
{
	return 2 * !crash->faults->len + !!crash->memory->len;
}

static void add_to_group(struct decoding *decoding, struct crash *crash)
{
	struct group *group =
		each ? NULL : g_hash_table_lookup(decoding->by_print, crash->fingerprint);
	GPtrArray *sources;

	if (!group) {
		group = g_new0(struct group, 1);
		group->sources = g_ptr_array_new();
		g_ptr_array_add(decoding->groups, group);
		g_hash_table_insert(decoding->by_print, g_strdup(crash->fingerprint), group);
	}
	group->count++;
	sources = group->sources;
	if (!sources->len || sources->pdata[sources->len - 1] != decoding->source)
		g_ptr_array_add(sources, (void *)decoding->source);
	if (group->example && worth(group->example) >= worth(crash)) {
		crash_free(crash);
		return;
	}
	crash_free(group->example);
	group->example = crash;
}

static void on_crash(void *context, struct crash *crash)
{
	struct decoding *decoding = context;
	struct resolve_options options = { .as_is = as_is, .force = force };
	g_autoptr(GError) error = NULL;
	bool resolved = crash_resolve(crash, decoding->input.builds, &options, &error);

	decoding->findings++;
	for (unsigned n = 0; n < crash->faults->len; n++)
		on_problem(decoding, crash->line, crash->faults->pdata[n]);
	if (!resolved)
		on_problem(decoding, crash->line, error->message);
	if (resolved && !decoding->input.live) {
		add_to_group(decoding, crash);
		return;
	}
	if (resolved)
		show_crash(crash, source_roots);
	crash_free(crash);
}

static void read_input(struct decoding *decoding, const char *path)
{
	struct crash_sink sink = { on_crash, on_problem, decoding };
	g_autoptr(GError) error = NULL;

	decoding->source = g_str_equal(path, "-") ? "stdin" : path;
	decoding->findings = 0;
	if (!input_read(path, &decoding->input, &sink, &error)) {
		complain("%s", error->message);
		decoding->status = STATUS_ERROR;
	} else if (!decoding->findings && !decoding->input.live) {
		on_problem(decoding, 0, "no crash in it: no record, printed report or core");
	}
}

static int compare_groups(const void *a, const void *b)
{
	return COMPARE((*(struct group *const *)b)->count, (*(struct group *const *)a)->count);
}

static void show_group_title(const struct group *group, bool with_sources)
{
	print_styled(STYLE_HEADING, "== %u %s", group->count,
		     group->count == 1 ? "crash" : "crashes");
	for (unsigned n = 0; with_sources && n < MIN(group->sources->len, SOURCES_SHOWN); n++) {
		g_autofree char *name = printable(group->sources->pdata[n]);

		printf("%s %s", n ? "," : " in", name);
	}
	if (with_sources && group->sources->len > SOURCES_SHOWN)
		printf(" and %u more", group->sources->len - SOURCES_SHOWN);
	putchar('\n');
}

static void show_groups(GPtrArray *groups, bool with_sources)
{
	for (unsigned n = 0; n < groups->len; n++) {
		const struct group *group = groups->pdata[n];

		if (n)
			putchar('\n');
		if (groups->len > 1 || group->count > 1 || with_sources)
			show_group_title(group, with_sources);
		show_crash(group->example, source_roots);
	}
}

/* Crash by crash, since a fleet's worth would be slow to hold. */
static void print_json(const struct decoding *decoding)
{
	size_t flags = JSON_ENSURE_ASCII | (isatty(STDOUT_FILENO) ? JSON_INDENT(2) : JSON_COMPACT);

	fputs("{\"crashes\":[", stdout);
	for (unsigned n = 0; n < decoding->groups->len; n++) {
		const struct group *group = decoding->groups->pdata[n];
		json_auto_t *json = crash_json(group->example, source_roots);
		json_t *sources = json_array();

		for (unsigned i = 0; i < group->sources->len; i++)
			json_array_append_new(sources, json_text(group->sources->pdata[i]));
		json_object_set_new(json, "count", json_integer(group->count));
		json_object_set_new(json, "sources", sources);
		fputs(n ? "," : "", stdout);
		json_dumpf(json, stdout, flags);
	}
	fputs("],\"errors\":", stdout);
	json_dumpf(decoding->errors, stdout, flags);
	puts("}");
}

static void suggest_gdb(const struct crash *crash)
{
	g_autoptr(GString) command = g_string_new("gdb-multiarch");
	g_autofree char *core = g_shell_quote(core_path);
	bool first = true;

	for_each_in(struct crash_module, module, crash->modules) {
		g_autofree char *path = module->build ? g_shell_quote(module->build->path) : NULL;
		g_autofree char *load = NULL, *quoted = NULL;

		if (!path)
			continue;
		if (first)
			g_string_append_printf(command, " %s -c %s", path, core);
		load = g_strdup_printf("with confirm off -- %ssymbol-file -o 0x%" PRIx64 " %s",
				       first ? "" : "add-", module->bias, path);
		quoted = g_shell_quote(load);
		if (!first || module->bias)
			g_string_append_printf(command, " -ex %s", quoted);
		first = false;
	}
	complain("to debug: %s", command->str);
}

/* Only an earlier core is replaced, since a slip of the arguments must not cost the evidence. */
static bool may_replace(const char *path, GPtrArray *inputs)
{
	struct stat file;

	for (unsigned n = 0; n < inputs->len; n++)
		if (file_is_same(path, inputs->pdata[n]))
			return false;
	return stat(path, &file) || !S_ISREG(file.st_mode) || !file.st_size || is_core_file(path);
}

/* Of the commonest crash that can have one. */
static bool write_core(GPtrArray *groups, GError **error)
{
	for (unsigned n = 0; n < groups->len; n++) {
		const struct crash *crash = ((struct group *)groups->pdata[n])->example;
		g_autoptr(GBytes) core = core_make(crash);

		if (!core)
			continue;
		if (!file_write(core_path, g_bytes_get_data(core, NULL), g_bytes_get_size(core),
				CORE_MODE, error))
			return false;
		fflush(stdout);
		suggest_gdb(crash);
		return true;
	}
	return fail(error, "%s is not written: a core needs a record with stack bytes", core_path);
}

static void add_path(const char *path, void *paths)
{
	g_ptr_array_add(paths, g_strdup(path));
}

/* An operand may be a folder, and an ELF file among them is one more for -e. */
static bool gather(const struct invocation *invocation, struct builds *builds, GPtrArray *inputs,
		   GError **error)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

	for (char **path = elf_paths; path && *path; path++)
		if (!builds_add(builds, *path, error))
			return false;
	for (char **path = invocation->operands; *path; path++) {
		unsigned before = paths->len;

		if (!g_file_test(*path, G_FILE_TEST_IS_DIR))
			add_path(*path, paths);
		else if (!visit_folder(*path, add_path, paths, error))
			return false;
		if (paths->len == before)
			return fail(error, "%s: the folder is empty", *path);
	}
	for (unsigned n = 0; n < paths->len; n++) {
		if (!is_image_file(paths->pdata[n]))
			add_path(paths->pdata[n], inputs);
		else if (!builds_add(builds, paths->pdata[n], error))
			return false;
	}
	if (!inputs->len && isatty(STDIN_FILENO))
		return fail(error, "give a crash to decode, or pipe a log in");
	if (!inputs->len)
		add_path("-", inputs);
	if (core_path && !may_replace(core_path, inputs))
		return fail(error, "%s is an input or no core, so --core leaves it alone",
			    core_path);
	return true;
}

static bool is_stream(const char *path)
{
	struct stat file;

	return g_str_equal(path, "-") || (!stat(path, &file) && S_ISCHR(file.st_mode));
}

static enum status run_decode(const struct invocation *invocation, GError **error)
{
	g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(g_free);
	struct decoding decoding = {
		.input = { .builds = builds_new(), .force = force },
		.json = invocation->json,
		.groups = g_ptr_array_new_with_free_func(group_free),
		.by_print = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.errors = json_array(),
	};

	if (gather(invocation, decoding.input.builds, inputs, error)) {
		decoding.input.live = inputs->len == 1 && is_stream(inputs->pdata[0]) &&
				      !decoding.json && !core_path;
		for (unsigned n = 0; n < inputs->len; n++)
			read_input(&decoding, inputs->pdata[n]);
		g_ptr_array_sort(decoding.groups, compare_groups);
		if (decoding.json)
			print_json(&decoding);
		else
			show_groups(decoding.groups, inputs->len > 1);
		if (core_path)
			write_core(decoding.groups, error);
	}
	json_decref(decoding.errors);
	g_hash_table_unref(decoding.by_print);
	g_ptr_array_unref(decoding.groups);
	builds_free(decoding.input.builds);
	return *error ? STATUS_ERROR : decoding.status;
}

static const GOptionEntry options[] = {
	{ "elf", 'e', 0, G_OPTION_ARG_FILENAME_ARRAY, &elf_paths,
	  "An ELF file, or a folder to search by build ID", "PATH" },
	{ "source", 's', 0, G_OPTION_ARG_FILENAME_ARRAY, &source_roots,
	  "Where the sources are, if they have moved", "FOLDER" },
	{ "each", 0, 0, G_OPTION_ARG_NONE, &each, "Show every crash, not one for each fingerprint",
	  NULL },
	{ "core", 0, 0, G_OPTION_ARG_FILENAME, &core_path, "Also write an ELF core for GDB",
	  "FILE" },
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
		"A crash is a record, a dump of memory that holds one, a serial log, an ELF core,\n"
		"or a folder of them. With none, a log is copied from standard input, and each\n"
		"crash is decoded as it ends.\n\n"
		"Examples:\n"
		"  unspool decode -e firmware.elf serial.log\n"
		"  qemu-system-x86_64 -serial stdio ... | unspool decode -e kernel.elf\n"
		"  unspool decode -e releases/ --json uploads/\n"
		"  unspool decode -e firmware.elf --core crash.core record.bin\n",
	.options = options,
	.max_operands = G_MAXUINT,
	.run = run_decode,
};
