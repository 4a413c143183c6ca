// SPDX-License-Identifier: MIT
#include "copies.h"

#include "report.h"

#define MAX_HELD     256 /* crashes between a report and its record */
#define COMPARED_PCS 8

/* In the order in which they come. */
enum stage {
	STAGE_OTHER, /* a warning or a trace, which has no copies */
	STAGE_PRINTED,
	STAGE_REPRINTED,
	STAGE_EXPORTED,
};

struct held {
	struct crash *crash;
	unsigned line;
	enum stage stage;
	bool has_earlier_copy;

	/* As the target gave them, since a preview may replace the frames. */
	uint64_t pcs[COMPARED_PCS];
	unsigned pc_count;
};

struct copies {
	const struct crash_sink *sink;
	GQueue held; /* in order of line */
};

struct copies *copies_new(const struct crash_sink *sink)
{
	struct copies *copies = g_new0(struct copies, 1);

	copies->sink = sink;
	return copies;
}

static enum stage stage_of(const struct crash *crash)
{
	if (crash->form == FORM_RECORD)
		return STAGE_EXPORTED;
	if (g_str_equal(crash->kind, RECORDED_PANIC))
		return STAGE_REPRINTED;
	return g_str_equal(crash->kind, "PANIC") ? STAGE_PRINTED : STAGE_OTHER;
}

static bool register_named(const struct crash *crash, const char *name, uint64_t *value)
{
	char own[REGISTER_NAME_SIZE];

	for_each_in(struct printed_register, reg, crash->printed_registers) {
		*value = reg->value;
		if (!g_ascii_strcasecmp(reg->name, name))
			return true;
	}
	for_each_in(struct crash_register, reg, crash_task(crash, 0)->registers) {
		*value = reg->value;
		if (!g_ascii_strcasecmp(crash->target->register_name(reg->number, own), name))
			return true;
	}
	return false;
}

/* A record may hold no frames, and a report no registers. What both have must agree. */
static bool is_same_crash(const struct held *report, const struct held *later)
{
	unsigned compared = MIN(report->pc_count, later->pc_count);
	uint64_t value;

	if (report->crash->sender && later->crash->sender &&
	    !g_str_equal(report->crash->sender, later->crash->sender))
		return false;
	if (memcmp(report->pcs, later->pcs, compared * sizeof(*report->pcs)) != 0)
		return false;
	for_each_in(struct printed_register, reg, report->crash->printed_registers) {
		if (!register_named(later->crash, reg->name, &value))
			continue;
		if (value != reg->value)
			return false;
		compared++;
	}
	return compared;
}

static bool claim_later_copy(struct copies *copies, const struct held *report)
{
	enum stage last_stage = STAGE_EXPORTED;

	for (GList *link = copies->held.head; link; link = link->next) {
		struct held *later = link->data;

		if (later->stage <= report->stage || later->stage > last_stage ||
		    !is_same_crash(report, later))
			continue;
		if (!later->has_earlier_copy)
			return later->has_earlier_copy = true;
		/* In a crash loop only the first is recorded. The export goes with its reprint. */
		last_stage = later->stage;
	}
	return false;
}

static void release_first(struct copies *copies)
{
	g_autofree struct held *first = g_queue_pop_head(&copies->held);
	bool is_report = first->stage == STAGE_PRINTED || first->stage == STAGE_REPRINTED;

	if (is_report && claim_later_copy(copies, first))
		crash_free(first->crash);
	else
		copies->sink->crash(copies->sink->context, first->crash);
}

static void note_pcs(struct held *held)
{
	const struct crash *crash = held->crash;
	const struct crash_task *task = crash_task(crash, 0);

	for_each_in(struct crash_frame, frame, task->frames)
		if (held->pc_count < COMPARED_PCS && frame->number == held->pc_count)
			held->pcs[held->pc_count++] = frame->pc;
	if (!held->pc_count && crash->target)
		held->pc_count = task_register(
			task, crash->target->dwarf_number(crash->target->pc_column), held->pcs);
}

/* One line of JSON may hold a whole log. */
static bool comes_after(const struct held *a, const struct held *b)
{
	return a->line != b->line ? a->line > b->line : a->stage > b->stage;
}

void copies_add(struct copies *copies, struct crash *crash, unsigned line, bool preview)
{
	struct held *held = g_new0(struct held, 1);
	GList *before = copies->held.tail;

	*held = (struct held){ .crash = crash, .line = line, .stage = stage_of(crash) };
	note_pcs(held);
	if (preview)
		copies->sink->preview(copies->sink->context, crash);
	while (before && comes_after(before->data, held))
		before = before->prev;
	g_queue_insert_after(&copies->held, before, held);
	if (copies->held.length > MAX_HELD)
		release_first(copies);
}

void copies_close(struct copies *copies)
{
	while (copies->held.length)
		release_first(copies);
	g_free(copies);
}
