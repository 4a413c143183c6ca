// SPDX-License-Identifier: MIT
/* One crash in the page, with what text.c shows and the source of every frame. */
#include <inttypes.h>

#include "../decode/builds.h"
#include "../decode/context.h"
#include "../decode/resolve.h"
#include "../decode/show.h"
#include "page.h"

#define LINES_AROUND 2

struct trace_page {
	GString *page;
	const struct crash *crash;
	char *const *roots;
	struct location culprit; /* whose source is open from the start */
};

static char *address_text(const struct crash *crash, uint64_t address)
{
	return g_strdup_printf("%0*" PRIx64, 2 * (int)crash->address_size, address);
}

static void add_excerpt(const struct trace_page *out, const struct crash_frame *frame,
			const struct location *at)
{
	struct location near = *at;

	page_add(out->page, "<pre>");
	for (int step = -(int)MIN(at->line - 1, LINES_AROUND); step <= LINES_AROUND; step++) {
		struct source_line source;
		g_autofree char *row = NULL;

		near.line = at->line + (unsigned)step;
		source = frame_source_line(frame, &near, out->roots);
		row = source.text ? g_strdup_printf("%5u  %*s%s", near.line, (int)source.indent, "",
						    source.text)
				  : NULL;
		if (row)
			page_add(out->page, step ? "$\n" : "<mark>$</mark>\n", row);
		g_free(source.text);
	}
	page_add(out->page, "</pre>");
}

static void add_title(const struct trace_page *out, const struct crash_frame *frame,
		      const struct location *at, bool inlined)
{
	const struct crash_module *module = frame->module;
	g_autofree char *pc = address_text(out->crash, frame->pc);

	page_add(out->page, "<span class=\"faint\">#% $</span> $<b>$</b>", frame->number, pc,
		 frame->sure ? "" : "? ", at->function);
	if (module && module->name && (!at->function || out->crash->modules->len > 1))
		page_add(out->page, " [$]", module->name);
	if (at->file)
		page_add(out->page, at->line ? " at $:%" : " at $", at->file, at->line);
	if (inlined)
		page_add(out->page, " <span class=\"faint\">(inlined)</span>");
}

static void add_location(struct trace_page *out, const struct crash_frame *frame,
			 const struct location *at, bool inlined)
{
	struct source_line source =
		at->line ? frame_source_line(frame, at, out->roots) : (struct source_line){ 0 };
	bool is_culprit = at->line == out->culprit.line && at->function == out->culprit.function;

	if (!source.text) {
		page_add(out->page, "<div class=\"frame\">");
		add_title(out, frame, at, inlined);
		page_add(out->page, "</div>\n");
		return;
	}
	page_add(out->page, "<details$><summary class=\"frame\">", is_culprit ? " open" : "");
	add_title(out, frame, at, inlined);
	page_add(out->page, "</summary>");
	if (source.doubt)
		page_add(out->page, "<div class=\"frame warning\">$</div>", source.doubt);
	add_excerpt(out, frame, at);
	page_add(out->page, "</details>\n");
	g_free(source.text);
	if (is_culprit)
		out->culprit.line = 0;
}

static void add_frame(struct trace_page *out, const struct crash_frame *frame)
{
	GArray *locations = frame->place ? frame->place->locations : NULL;

	if (frame->cut)
		page_add(out->page, "<div class=\"frame faint\">% lines cut</div>\n", frame->cut);
	if (frame->number && frame->interrupted)
		page_add(out->page, "<div class=\"frame faint\">interrupted</div>\n");
	if (frame->stack)
		page_add(out->page, "<div class=\"frame faint\">on stack $</div>\n", frame->stack);
	if (!locations)
		add_location(out, frame, &(struct location){ .function = frame->label }, false);
	for (unsigned n = 0; locations && n < locations->len; n++)
		add_location(out, frame, &g_array_index(locations, struct location, n),
			     n + 1 < locations->len);
	if (frame->hidden)
		page_add(out->page,
			 "<div class=\"frame faint\">the last % repeat for % more</div>\n",
			 frame->period, frame->hidden);
}

static void add_task(struct trace_page *out, const struct crash_task *task)
{
	g_autofree char *where = address_text(out->crash, task->where);

	if (!task_has_trace(task)) {
		page_add(out->page, "<div>Task $</div>\n", task->name);
		return;
	}
	if (task->name)
		page_add(out->page, "<details><summary>Task $</summary>\n", task->name);
	for_each_in(struct crash_frame, frame, task->frames)
		add_frame(out, frame);
	page_add(out->page, "<div class=\"frame $\">end: $$$</div>\n",
		 task_is_complete(task) ? "faint" : "warning", task->end ? task->end : "cut off",
		 task->has_where ? " at " : "", task->has_where ? where : "");
	if (task->name)
		page_add(out->page, "</details>\n");
}

static void add_facts(GString *page, const struct crash *crash)
{
	g_autoptr(GPtrArray) facts = context_facts(&crash->context);

	page_add(page, "<dl>");
	for (unsigned n = 0; n < facts->len; n += 2)
		page_add(page, "<dt>$</dt><dd>$</dd>", facts->pdata[n], facts->pdata[n + 1]);
	if (crash->later_crashes)
		page_add(page, "<dt>later crashes</dt><dd>%$</dd>", crash->later_crashes,
			 crash->maybe_more ? " or more" : "");
	for_each_in(struct crash_module, module, crash->modules)
		if (module->build)
			page_add(page, "<dt>$</dt><dd>$</dd>",
				 module->name ? module->name : "image", module->build->path);
	page_add(page, "</dl>\n");
}

static void add_registers(GString *page, const struct crash *crash)
{
	GArray *registers = crash_task(crash, 0)->registers;
	char name[REGISTER_NAME_SIZE];
	unsigned shown = 0;

	if (!registers->len)
		return;
	page_add(page, "<details><summary>Registers</summary><pre>");
	for_each_in(struct crash_register, reg, registers) {
		g_autofree char *value = address_text(crash, reg->value);
		g_autofree char *cell = g_strdup_printf(
			"%5s %s", crash->target->register_name(reg->number, name), value);

		page_add(page, ++shown % 4 ? "$  " : "$\n", cell);
	}
	page_add(page, "</pre></details>\n");
}

static void add_saved(GString *page, const struct crash *crash)
{
	g_autofree char *log = context_log(&crash->context);

	for_each_in(struct crash_region, region, crash->context.regions) {
		g_autofree char *title = region_title(crash, region), *rows = region_rows(region);

		page_add(
			page,
			rows ? "<details><summary class=\"frame\">$</summary><pre>$</pre></details>\n"
			     : "<div class=\"frame\">$</div>\n",
			title, rows);
	}
	if (log)
		page_add(page, "<details open><summary>Log</summary><pre>$</pre></details>\n", log);
}

void page_add_crash(GString *page, const struct crash *crash, char *const *roots)
{
	const char *caller;
	struct trace_page out = { page, crash, roots, crash_culprit(crash, &caller) };

	page_add(page, "<h3>One of them</h3>\n");
	add_facts(page, crash);
	for_each_task(task, crash) add_task(&out, task);
	add_registers(page, crash);
	add_saved(page, crash);
	for (unsigned n = 0; n < crash->notes->len; n++)
		page_add(page, "<p class=\"warning\">Note: $</p>\n", crash->notes->pdata[n]);
	for (unsigned n = 0; n < crash->faults->len; n++)
		page_add(page, "<p class=\"warning\">Incomplete: $</p>\n", crash->faults->pdata[n]);
}
