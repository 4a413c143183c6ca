/* SPDX-License-Identifier: MIT */
/* The kinds of line in a printed report. A line may have any prefix and any suffix. */
#ifndef TOOLS_INPUT_LINE_H
#define TOOLS_INPUT_LINE_H

#include <stdbool.h>
#include <stdint.h>

#include <glib.h>

/* In order of precedence. The comments list the groups of each. */
enum line_kind {
	LINE_FRAME,	   /* number, "?", PC, offset in function, offset in module, repeats */
	LINE_BROKEN_FRAME, /* number */
	LINE_MODULE,	   /* name, ID, start, bias */
	LINE_TRACE_END,	   /* reason, address */
	LINE_CYCLE,	   /* period, count */
	LINE_CUT,	   /* count */
	LINE_CROSSING,	   /* "interrupted", stack */
	LINE_LATER,	   /* count, "or more" */
	LINE_MARKUP,
	LINE_REGISTERS,
	LINE_HEADING,  /* kind, CPU, text */
	LINE_REGISTER, /* name, value: one of those in LINE_REGISTERS */
};

struct line {
	const char *text;
	unsigned number;
	enum line_kind kind;
	GMatchInfo *match;
	size_t start, end; /* of the match */
};

/* Does @line->text have a line of @kind in it, from the offset @from on? */
bool line_match(struct line *line, enum line_kind kind, size_t from);
void line_clear(struct line *line);

typedef struct line Line;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Line, line_clear)

/* Is all that follows the match the logger's? */
bool line_ends_exactly(const struct line *line);

/* The groups of the match. A text is to free, and NULL if the group is empty. */
size_t group_size(const struct line *line, int group);
size_t group_start(const struct line *line, int group);
uint64_t group_number(const struct line *line, int group, unsigned base);
char *group_text(const struct line *line, int group);

/* strstr(), whatever the case of the letters. */
const char *find_caseless(const char *text, const char *wanted);

#endif
