// SPDX-License-Identifier: MIT
/*
 * Each title opens a report. Any other line goes to the open report with the same envelope or, if
 * none has that, to the nearest of those that expect such a line next.
 */
#include "reports.h"

#include "envelope.h"
#include "report.h"

#define MAX_OPEN	1024
#define MAX_LINE_BYTES	4096
#define MAX_CANDIDATES	4
#define WHOLE_PATIENCE	256  /* lines of the log, after which a report that could end has ended */
#define BROKEN_PATIENCE 4096 /* and one that could not is cut off */

/* A prefix or a message may say PANIC too. Only the next line shows which word is the title. */
struct candidate {
	struct heading heading;
	struct envelope envelope;
};

struct open_report {
	struct report_reader *reader;
	struct channel channel;
	unsigned first_line, last_line;

	/* Until a second line comes. */
	struct candidate candidates[MAX_CANDIDATES];
	unsigned candidate_count;
};

struct reports {
	const struct crash_sink *sink;
	GPtrArray *open; /* struct open_report, oldest first */
	unsigned lone_panic_line, lone_panics;
};

/* The report that a line suits best, and any other that it suits as well. */
struct choice {
	struct open_report *report, *rival;
	struct affinity affinity;
};

struct reports *reports_new(const struct crash_sink *sink)
{
	struct reports *reports = g_new0(struct reports, 1);

	reports->sink = sink;
	reports->open = g_ptr_array_new();
	return reports;
}

static void drop_candidates(struct open_report *report)
{
	while (report->candidate_count) {
		struct candidate *candidate = &report->candidates[--report->candidate_count];

		heading_clear(&candidate->heading);
		envelope_clear(&candidate->envelope);
	}
}

static bool is_lone_panic(const struct open_report *report)
{
	for (unsigned n = 0; n < report->candidate_count; n++)
		if (heading_is_panic(&report->candidates[n].heading))
			return true;
	return false;
}

static bool is_whole(const struct open_report *report)
{
	return !is_lone_panic(report) && report_reader_is_whole(report->reader);
}

static void close_report(struct reports *reports, unsigned index)
{
	struct open_report *report = g_ptr_array_remove_index(reports->open, index);

	if (is_lone_panic(report) && !reports->lone_panics++)
		reports->lone_panic_line = report->first_line;
	drop_candidates(report);
	report_reader_close(report->reader);
	channel_clear(&report->channel);
	g_free(report);
}

static struct open_report *open_report(struct reports *reports, unsigned line)
{
	struct open_report *report = g_new0(struct open_report, 1);

	if (reports->open->len == MAX_OPEN)
		close_report(reports, 0);
	channel_open(&report->channel, reports->sink);
	report->reader = report_reader_new(&report->channel.sink);
	report->first_line = report->last_line = line;
	g_ptr_array_add(reports->open, report);
	return report;
}

static struct envelope envelope_of_line(const struct line *line)
{
	return envelope_of(line->text, line->start, line->end, line_ends_exactly(line));
}

/* Neither a title nor a frame shows where its suffix begins, but another report's lines may. */
static struct envelope envelope_among(const struct reports *reports, const struct line *line)
{
	struct envelope envelope = envelope_of_line(line);

	for (unsigned n = 0; n < reports->open->len && !envelope.after_is_exact; n++) {
		const struct open_report *report = reports->open->pdata[n];

		if (report->channel.envelope.after_is_exact)
			envelope.suffix_words = report->channel.envelope.suffix_words;
	}
	return envelope;
}

static struct candidate *nearest_candidate(struct open_report *report,
					   const struct envelope *envelope, unsigned *distance)
{
	struct candidate *nearest = NULL;

	for (unsigned n = 0; n < report->candidate_count; n++) {
		unsigned own = envelope_distance(&report->candidates[n].envelope, envelope);

		if (!nearest || own < *distance) {
			nearest = &report->candidates[n];
			*distance = own;
		}
	}
	return nearest;
}

static unsigned distance_to(struct open_report *report, const struct envelope *envelope)
{
	unsigned distance = 0;

	if (!nearest_candidate(report, envelope, &distance))
		distance = envelope_distance(&report->channel.envelope, envelope);
	return distance;
}

static bool can_follow_title(const struct line *line)
{
	return line->kind == LINE_REGISTERS || line->kind == LINE_LATER ||
	       line->kind == LINE_MARKUP || line->kind == LINE_TRACE_END ||
	       (line->kind == LINE_FRAME && !group_number(line, 1, 10));
}

/* A lone WARNING is likely to be another program's, so any other report has the firmer claim. */
static unsigned expectation_of(const struct open_report *report, const struct line *line)
{
	if (!report->candidate_count)
		return report_reader_expects(report->reader, line) ? 2 : 0;
	if (!can_follow_title(line))
		return 0;
	return is_lone_panic(report) && line->kind != LINE_TRACE_END ? 2 : 1;
}

static struct choice choose(struct reports *reports, const struct line *line,
			    const struct envelope *envelope)
{
	struct choice choice = { 0 };

	for (unsigned n = 0; n < reports->open->len; n++) {
		struct open_report *report = reports->open->pdata[n];
		struct affinity affinity = { .expectation = expectation_of(report, line),
					     .last_line = report->last_line };
		bool is_tie;

		if ((report->candidate_count || line->kind == LINE_REGISTERS) &&
		    !affinity.expectation)
			continue;
		affinity.distance = distance_to(report, envelope);
		if (!affinity.expectation && affinity.distance >= OTHER_WORD)
			continue;
		is_tie = choice.report && affinity.distance == choice.affinity.distance &&
			 affinity.expectation == choice.affinity.expectation;
		if (!choice.report || affinity_is_better(&affinity, &choice.affinity))
			choice = (struct choice){ report, is_tie ? choice.report : NULL, affinity };
		else if (is_tie)
			choice.rival = report;
	}
	return choice;
}

/* A device that has begun another report has done with its last. */
static void close_earlier(struct reports *reports, struct open_report *report)
{
	for (unsigned n = 0; reports->open->pdata[n] != report;) {
		struct open_report *earlier = reports->open->pdata[n];

		if (distance_to(earlier, &report->channel.envelope)) {
			n++;
			continue;
		}
		if (!is_whole(earlier))
			report_reader_beware(report->reader);
		close_report(reports, n);
	}
}

static bool give_line(struct reports *reports, struct open_report *report, const struct line *line,
		      struct envelope *envelope)
{
	unsigned distance = 0;
	struct candidate *title = nearest_candidate(report, envelope, &distance);
	struct heading heading;

	if (title) {
		report_reader_heading(report->reader, &title->heading);
		drop_candidates(report);
		channel_update(&report->channel, envelope);
		close_earlier(reports, report);
	}
	if (line->kind == LINE_HEADING) {
		heading = heading_of(line);
		report_reader_heading(report->reader, &heading);
	} else if (!report_reader_line(report->reader, line)) {
		return false;
	}
	if (!title)
		channel_update(&report->channel, envelope);
	report->last_line = line->number;
	return true;
}

/* Were both being written at once? One that merely stopped before the other began is no rival. */
static bool is_ambiguous(const struct choice *choice, const struct line *line)
{
	return choice->rival && choice->affinity.expectation && line->kind == LINE_FRAME &&
	       !choice->rival->candidate_count &&
	       choice->rival->last_line > choice->report->first_line;
}

/* With @needs_envelope, only a report whose lines look the same may have it. */
static bool route(struct reports *reports, const struct line *line, bool needs_envelope)
{
	struct envelope envelope = envelope_among(reports, line);
	struct choice choice = choose(reports, line, &envelope);
	bool may_begin =
		line->kind == LINE_FRAME || line->kind == LINE_HEADING || line->kind == LINE_MARKUP;
	bool is_taken = false;

	if (needs_envelope && choice.affinity.distance >= OTHER_WORD)
		choice = (struct choice){ 0 };
	if (is_ambiguous(&choice, line)) {
		report_reader_spoil(choice.rival->reader, line->number);
		report_reader_spoil(choice.report->reader, line->number);
	}
	if (!choice.report && may_begin && !needs_envelope)
		choice.report = open_report(reports, line->number);
	if (choice.report)
		is_taken = give_line(reports, choice.report, line, &envelope);
	envelope_clear(&envelope);
	return is_taken;
}

static bool is_said_twice(const struct open_report *last, const struct candidate *title)
{
	return last && last->candidate_count && last->last_line + 1 == title->heading.line &&
	       g_str_equal(last->candidates->heading.kind, title->heading.kind) &&
	       g_strv_equal((const char **)last->candidates->envelope.after,
			    (const char **)title->envelope.after) &&
	       !g_strcmp0(last->candidates->heading.text, title->heading.text) &&
	       !envelope_distance(&last->candidates->envelope, &title->envelope);
}

/* @line has matched its first heading. */
static bool read_heading(struct reports *reports, struct line *line)
{
	GPtrArray *open = reports->open;
	struct open_report *last = open->len ? open->pdata[open->len - 1] : NULL;
	struct open_report found = { 0 }, *report;
	struct heading first = heading_of(line);
	bool is_part = !heading_is_title(&first);

	heading_clear(&first);
	if (is_part && route(reports, line, true))
		return true;
	do {
		struct heading heading = heading_of(line);

		if (heading_is_title(&heading))
			found.candidates[found.candidate_count++] =
				(struct candidate){ heading, envelope_of_line(line) };
		else
			heading_clear(&heading);
	} while (found.candidate_count < MAX_CANDIDATES &&
		 line_match(line, LINE_HEADING, line->end));

	if (!found.candidate_count)
		return line_match(line, LINE_HEADING, 0) && route(reports, line, false);
	if (is_said_twice(last, found.candidates)) {
		drop_candidates(&found);
		return true;
	}
	report = open_report(reports, line->number);
	memcpy(report->candidates, found.candidates, sizeof(found.candidates));
	report->candidate_count = found.candidate_count;
	return true;
}

static void close_idle(struct reports *reports, unsigned line)
{
	for (unsigned n = 0; n < reports->open->len;) {
		const struct open_report *report = reports->open->pdata[n];
		unsigned idle = line - report->last_line;

		if (idle > WHOLE_PATIENCE && (idle > BROKEN_PATIENCE || is_whole(report)))
			close_report(reports, n);
		else
			n++;
	}
}

/* A prefix may hold "#7" or "id 0000cafe", so the longest match is the likeliest. */
static bool match_body(struct line *line, enum line_kind kind)
{
	size_t longest = 0, start = 0;

	if (kind != LINE_REGISTERS)
		return line_match(line, kind, 0);
	for (size_t at = 0; line_match(line, kind, at); at = line->end) {
		if (line->end - line->start > longest) {
			longest = line->end - line->start;
			start = line->start;
		}
	}
	return longest && line_match(line, kind, start);
}

static bool read_body(struct reports *reports, struct line *line, const struct line *heading)
{
	for (enum line_kind kind = 0; kind < LINE_HEADING; kind++) {
		bool is_vague = kind == LINE_BROKEN_FRAME || kind == LINE_REGISTERS;

		if ((is_vague && !reports->open->len) || !match_body(line, kind))
			continue;
		if (heading && is_vague && line->start < heading->start)
			continue;
		/* After a heading it is part of a message, unless that heading is in the prefix. */
		if (route(reports, line, heading && line->start > heading->start))
			return true;
	}
	return false;
}

static bool read_rest(struct reports *reports, const char *text, unsigned number)
{
	for (unsigned n = reports->open->len; n--;) {
		struct open_report *report = reports->open->pdata[n];

		if (report_reader_rest(report->reader, text)) {
			report->last_line = number;
			return true;
		}
	}
	return false;
}

bool reports_line(struct reports *reports, const char *text, unsigned number)
{
	g_auto(Line) heading = { .text = text, .number = number };
	g_auto(Line) line = { .text = text, .number = number };
	size_t size = strlen(text);
	bool has_heading;

	/* A report may follow a long run of noise with no newline between. */
	if (size > MAX_LINE_BYTES)
		line.text = heading.text = text + size - MAX_LINE_BYTES;
	close_idle(reports, number);
	has_heading = line_match(&heading, LINE_HEADING, 0);
	if (read_body(reports, &line, has_heading ? &heading : NULL))
		return true;
	return has_heading ? read_heading(reports, &heading) : read_rest(reports, text, number);
}

void reports_flush_whole(struct reports *reports)
{
	for (unsigned n = 0; n < reports->open->len;) {
		const struct open_report *report = reports->open->pdata[n];

		if (!report->candidate_count && is_whole(report))
			close_report(reports, n);
		else
			n++;
	}
}

void reports_close(struct reports *reports, bool is_binary)
{
	while (reports->open->len)
		close_report(reports, 0);
	if (reports->lone_panics == 1 && !is_binary)
		sink_problem(reports->sink, reports->lone_panic_line,
			     "the report is cut off before its first frame");
	else if (reports->lone_panics && !is_binary)
		sink_problem(reports->sink, reports->lone_panic_line,
			     "this report and %u more are cut off before their first frames",
			     reports->lone_panics - 1);
	g_ptr_array_unref(reports->open);
	g_free(reports);
}
