// SPDX-License-Identifier: MIT
/* unspool link: the loop of link.c, with a packed table. */
#include "../base/process.h"
#include "../base/verb.h"
#include "../pack/pack.h"
#include "verb.h"

static struct {
	char *sources, *build, *tables;
	char **pack;
	gboolean cmsis;
} flags;

static bool run(const char *const *command, struct words *log)
{
	g_autoptr(GString) output = g_string_new(NULL);
	g_autoptr(GError) error = NULL;
	bool succeeded = process_run(command, output, &error);

	words_add(log,
		  error ? printed("unspool: %s\n", error->message) : printed("%s", output->str));
	return succeeded;
}

static bool make_folder(const char *path)
{
	return !g_mkdir_with_parents(path, 0777);
}

static bool embed_table(struct facts *facts, const struct image *image, size_t *room,
			GError **error)
{
	struct pack_report report;

	if (!pack_embed(image, &report, room, error))
		return false;
	facts_raise(facts, "PACKED_RANGES", image->code->len);
	facts_raise(facts, "PACKED_EXPRESSIONS", report.features.expressions);
	facts_raise(facts, "PACKED_RICH_STEPS", report.features.rich_steps);
	facts_raise(facts, "PACKED_TRAPS", report.features.traps);
	facts_raise(facts, "PACKED_CALLS_ONLY", report.features.calls_only);
	facts_raise(facts, "PACKED_UNPROVEN", report.features.unproven);
	return true;
}

static bool examine(struct link_job *job, size_t *room, struct words *notes)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Image) image = image_open(job->output, &error);

	if (image)
		raise_stack_facts(&job->facts, image, notes);
	if (!words_have(&job->tables, "packed"))
		return true;
	if (image && embed_table(&job->facts, image, room, &error))
		return true;
	complain("%s", error->message);
	return false;
}

/* What the options already say of the table spares a compile of the library. */
static bool take_pack_options(struct facts *facts, GError **error)
{
	g_autoptr(GOptionContext) parser = g_option_context_new(NULL);
	struct words words = { 0 };
	struct pack_options options;
	char **arguments;
	int count;

	words_add(&words, "pack");
	words_add_all(&words, (const char *const *)flags.pack);
	arguments = (char **)words.at;
	count = (int)words.count;
	g_option_context_add_main_entries(parser, pack_verb.options, NULL);
	if (!g_option_context_parse(parser, &count, &arguments, error))
		return false;
	if (count > 1)
		return fail(error, "\"%s\" is no option of pack", arguments[1]);
	options = pack_given_options();
	facts_raise(facts, "PACKED_NAMES", !options.no_names);
	facts_raise(facts, "PACKED_MAP", options.fast);
	facts_raise(facts, "PACKED_UNPROVEN", options.as_is);
	return true;
}

static enum status run_link(const struct invocation *invocation, GError **error)
{
	struct link_job job = {
		.sources = flags.sources ? flags.sources : "unspool",
		.build = flags.build ? flags.build : "unspool-build/link",
		.tables = words_split(flags.tables ? flags.tables : "packed", ","),
		.run = run,
		.make_folder = make_folder,
		.examine = examine,
	};
	const char *const *operands = (const char *const *)invocation->operands;
	bool linked;

	if (!g_strv_contains(operands, "--"))
		operands = with_compile_command(&job, operands, flags.cmsis, error);
	linked = operands &&
		 (!words_have(&job.tables, "packed") || take_pack_options(&job.facts, error)) &&
		 link_parse(&job, operands) && link_run(&job);

	release_all();
	return linked ? STATUS_OK : STATUS_ERROR;
}

const struct verb link_verb = {
	.name = "link",
	.operands = "-- [COMPILE... --] LINK...",
	.summary = "Link an image with as much of the library as it uses, and a packed table",
	.details =
		"LINK is the command that links the program. COMPILE is the one that compiles the\n"
		"library, less its files. By default it is LINK's compiler, with LINK's flags for\n"
		"the CPU. unspool.mk and unspool_embed() run this verb.\n\n"
		"Example:\n"
		"  unspool link --cmsis -- arm-none-eabi-gcc -mcpu=cortex-m4 *.o -o firmware.elf\n",
	.options =
		(const GOptionEntry[]){
			{ "sources", 0, 0, G_OPTION_ARG_FILENAME, &flags.sources,
			  "Where the library's sources are (unspool)", "DIR" },
			{ "build", 0, 0, G_OPTION_ARG_FILENAME, &flags.build,
			  "Where to keep its objects (unspool-build/link)", "DIR" },
			{ "tables", 0, 0, G_OPTION_ARG_STRING, &flags.tables,
			  "The image's kinds of table (packed)", "KIND,..." },
			{ "pack", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags.pack,
			  "Pack with this option, as in --pack=--no-names", "OPTION" },
			{ "cmsis", 0, 0, G_OPTION_ARG_NONE, &flags.cmsis,
			  "With no COMPILE, add HardFault_Handler and the other fault handlers",
			  NULL },
			G_OPTION_ENTRY_NULL,
		},
	.min_operands = 3,
	.max_operands = G_MAXUINT,
	.run = run_link,
};
