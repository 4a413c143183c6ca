// SPDX-License-Identifier: MIT
/* A crash for people, laid out as the target prints one. */
#include <inttypes.h>
#include <stdio.h>

#include "builds.h"
#include "context.h"
#include "show.h"

#define ASIDE "        -- "

static void say(enum style style, const char *before, const char *text)
{
	g_autofree char *safe = text ? printable(text) : NULL;

	if (!safe)
		return;
	fputs(before, stdout);
	print_styled(style, "%s", safe);
}

static int digits_of(const struct crash *crash)
{
	return 2 * (int)crash->address_size;
}

static void show_registers(const struct crash *crash, const struct crash_task *task)
{
	unsigned per_line = crash->address_size == 8 ? 4 : 6, shown = 0;
	char name[REGISTER_NAME_SIZE];

	for_each_in(struct crash_register, reg, task->registers) {
		print_styled(STYLE_DIM, "  %3s %0*" PRIx64,
			     crash->target->register_name(reg->number, name), digits_of(crash),
			     reg->value);
		shown++;
		if (shown % per_line == 0 || shown == task->registers->len)
			putchar('\n');
	}
}

static void show_module_of(const struct crash *crash, const struct crash_frame *frame, bool named)
{
	const struct crash_module *module = frame->module;

	if (!module || (named && (crash->modules->len == 1 || !module->name)))
		return;
	say(STYLE_PLAIN, named ? " [" : "[", module->name ? module->name : "");
	if (!named)
		printf("+0x%" PRIx64, link_address(crash, module, frame->pc));
	putchar(']');
}

static void show_location(const struct crash *crash, const struct crash_frame *frame,
			  const struct location *at, bool inlined)
{
	const struct symbol *symbol = frame->place->symbol;

	say(STYLE_NAME, "", inlined ? at->function : frame->place->symbol_name);
	if (!inlined && symbol)
		printf("+0x%" PRIx64,
		       link_address(crash, frame->module, frame->pc) - symbol->start);
	if (!inlined)
		show_module_of(crash, frame, at->function);
	say(STYLE_GOOD, " at ", at->file);
	if (at->line)
		printf(":%u", at->line);
	if (inlined)
		print_styled(STYLE_DIM, " (inlined)");
}

static void show_source(const struct source_line *source, int indent)
{
	printf("%*s%u |", indent + 4, "", source->location->line);
	say(STYLE_HEADING, " ", source->text);
	if (source->doubt)
		print_styled(STYLE_WARNING, "    (%s)", source->doubt);
	putchar('\n');
}

static void show_asides_before(const struct crash_frame *frame)
{
	bool interrupted = frame->number && frame->interrupted;

	if (frame->cut)
		printf(ASIDE "%u lines cut --\n", frame->cut);
	if (!interrupted && !frame->stack)
		return;
	printf(ASIDE "%s", interrupted ? "interrupted" : "");
	say(STYLE_PLAIN, interrupted ? ", on stack " : "on stack ", frame->stack);
	puts(" --");
}

static void show_frame(const struct crash *crash, const struct crash_frame *frame,
		       struct source_line *source)
{
	GArray *locations = frame->place ? frame->place->locations : NULL;
	int indent;

	show_asides_before(frame);
	indent = printf("  #%-2u %s%0*" PRIx64 "  ", frame->number, frame->sure ? "  " : "? ",
			digits_of(crash), frame->pc);
	if (!locations) {
		say(STYLE_NAME, "", frame->label);
		show_module_of(crash, frame, frame->label);
		putchar('\n');
	}
	for (unsigned n = 0; locations && n < locations->len; n++) {
		const struct location *at = &g_array_index(locations, struct location, n);

		printf("%*s", n ? indent : 0, "");
		show_location(crash, frame, at, n + 1 < locations->len);
		putchar('\n');
		if (source->location == at) {
			show_source(source, indent);
			source->location = NULL;
		}
	}
	if (frame->hidden)
		printf(ASIDE "the last %u repeat for %u more --\n", frame->period, frame->hidden);
}

static void show_task(const struct crash *crash, const struct crash_task *task,
		      struct source_line *source)
{
	if (task->name) {
		print_styled(STYLE_HEADING, "TASK");
		say(STYLE_PLAIN, ": ", *task->name ? task->name : NULL);
		putchar('\n');
	} else {
		show_registers(crash, task);
	}
	if (!task_has_trace(task))
		return;
	for_each_in(struct crash_frame, frame, task->frames)
		show_frame(crash, frame, source);
	say(task_is_complete(task) ? STYLE_PLAIN : STYLE_WARNING,
	    "  end: ", task->end ? task->end : "cut off");
	if (task->has_where)
		printf(" at %0*" PRIx64, digits_of(crash), task->where);
	putchar('\n');
}

static void show_module(const struct crash *crash, const struct crash_module *module)
{
	g_autofree char *id = hex_string(module->id, module->sampled ? 0 : module->id_size);

	say(STYLE_PLAIN, "  ", module->name ? module->name : "image");
	printf(" build-id %s", *id ? id : "none");
	if (module->bias)
		printf(" bias %0*" PRIx64, digits_of(crash), module->bias);
	say(STYLE_PLAIN, " is ", module->build ? module->build->path : NULL);
	putchar('\n');
}

static void show_facts(const struct crash_context *context)
{
	g_autoptr(GPtrArray) facts = context_facts(context);

	for (unsigned n = 0; n < facts->len; n += 2) {
		say(STYLE_PLAIN, "  ", facts->pdata[n]);
		say(STYLE_NAME, ": ", facts->pdata[n + 1]);
		putchar('\n');
	}
}

/* The bar keeps a line of the target's from passing for one of ours. */
static void show_quoted(const char *text)
{
	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

	for (char **line = lines; *line; line++) {
		say(STYLE_PLAIN, "    | ", *line);
		putchar('\n');
	}
}

static void show_saved(const struct crash *crash)
{
	g_autofree char *log = context_log(&crash->context);

	for_each_in(struct crash_region, region, crash->context.regions) {
		g_autofree char *title = region_title(crash, region), *rows = region_rows(region);

		say(STYLE_PLAIN, "  ", title);
		putchar('\n');
		if (rows)
			show_quoted(rows);
	}
	if (log) {
		puts("  log:");
		show_quoted(log);
	}
}

static void show_remarks(GPtrArray *remarks, const char *label)
{
	for (unsigned n = 0; n < remarks->len; n++) {
		say(STYLE_WARNING, label, remarks->pdata[n]);
		putchar('\n');
	}
}

char *crash_headline(const struct crash *crash)
{
	if (crash->message && crash->cause)
		return g_strconcat(crash->message, ": ", crash->cause, NULL);
	return g_strdup(crash->message ? crash->message
			: crash->cause ? crash->cause
				       : crash->kind);
}

void show_crash(const struct crash *crash, char *const *roots)
{
	struct source_line source = find_source_line(crash, roots);

	print_styled(STYLE_ERROR, "%s", crash->kind);
	if (crash->cpu >= 0)
		printf(" cpu%d", crash->cpu);
	say(STYLE_HEADING, ": ", crash->message);
	say(STYLE_HEADING, ": ", crash->cause);
	putchar('\n');
	if (crash->later_crashes)
		printf("  later crashes: %u%s\n", crash->later_crashes,
		       crash->maybe_more ? " or more" : "");
	show_facts(&crash->context);

	for_each_task(task, crash)
		show_task(crash, task, &source);
	show_saved(crash);
	for_each_in(struct crash_module, module, crash->modules)
		show_module(crash, module);
	show_remarks(crash->notes, "  note: ");
	show_remarks(crash->faults, "  incomplete: ");
	printf("  fingerprint %s\n", crash->fingerprint);
	g_free(source.text);
}
