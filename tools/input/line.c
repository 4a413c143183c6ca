// SPDX-License-Identifier: MIT
#include "line.h"

#define ADDRESS	 "([0-9a-f]{16}|[0-9a-f]{8})"
#define REGISTER "(?<![a-z0-9])([a-z][a-z0-9]{1,7}) +" ADDRESS "(?![0-9a-z])"

/* Most lines of a log lack every @hint, which costs little to find out. */
static struct pattern {
	const char *hint, *expression;
	GRegex *regex;
} patterns[] = {
	[LINE_FRAME] = { "#",
			 "#(\\d{1,10}) +(\\? +)?" ADDRESS "(?![0-9a-z])"
			 "(?:.*?\\+0x([0-9a-f]+)(?=/)|.*?\\+0x([0-9a-f]+)(?=\\]))?"
			 "(?:.*?\\(x (\\d+)\\))?",
			 NULL },
	[LINE_BROKEN_FRAME] = { "#", "#(\\d{1,10})\\b", NULL },
	[LINE_MODULE] = { "build-id",
			  "(?:(?<![^ \",])([^ \",]+) +)?build-id *(none|(?:[0-9a-f]{2})+?) *at *" ADDRESS
			  "(?: *bias *" ADDRESS ")?(?![0-9a-z]| +b(?:i|ia|ias)?\\b)",
			  NULL },
	[LINE_TRACE_END] = { "end: ",
			     "(?<![a-z])end: (complete|[a-z][a-z ]*?(?= at [0-9a-f]{8}| *$| *[^a-z ]))"
			     "(?: at " ADDRESS ")?",
			     NULL },
	[LINE_CYCLE] = { "--", "-- the last (\\d+) repeat for (\\d+) more(?: --)?", NULL },
	[LINE_CUT] = { "--", "-- (\\d+) lines cut(?: --)?", NULL },
	[LINE_CROSSING] = { "--",
			    "-- (?=interrupted|on stack)(interrupted,? ?)?"
			    "(?:on stack (.*?) ?(?:--|$))?",
			    NULL },
	[LINE_LATER] = { "later crashes", "later crashes: (\\d+)( or more)?", NULL },
	[LINE_MARKUP] = { "{{{bt", "\\{\\{\\{bt:\\d", NULL },
	[LINE_REGISTERS] = { "", REGISTER "(?: +" REGISTER ")*", NULL },
	/* Only these words are told by their case, since "panic: " is a common prefix. */
	[LINE_HEADING] = { "",
			   "(?-i)((?:RECORDED )?PANIC|WARNING|STOPPED|\\bTASK)(?: cpu(\\d{1,6}))?"
			   "(?=: (.*)|:? *$|[\",])",
			   NULL },
	[LINE_REGISTER] = { "", REGISTER, NULL },
};

const char *find_caseless(const char *text, const char *wanted)
{
	const char first[] = { g_ascii_tolower(*wanted), g_ascii_toupper(*wanted), 0 };

	if (!*wanted)
		return text;
	while ((text = strpbrk(text, first)) && g_ascii_strncasecmp(text, wanted, strlen(wanted)))
		text++;
	return text;
}

static GRegex *regex_of(struct pattern *pattern)
{
	/* NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): they are flags */
	const GRegexCompileFlags flags = G_REGEX_CASELESS | G_REGEX_RAW | G_REGEX_OPTIMIZE;

	if (!pattern->regex)
		pattern->regex = g_regex_new(pattern->expression, flags, 0, NULL);
	return pattern->regex;
}

static bool may_hold(const char *text, enum line_kind kind)
{
	if (kind == LINE_HEADING)
		return strstr(text, "PANIC") || strstr(text, "WARNING") ||
		       strstr(text, "STOPPED") || strstr(text, "TASK");
	return find_caseless(text, patterns[kind].hint);
}

bool line_match(struct line *line, enum line_kind kind, size_t from)
{
	line_clear(line);
	line->kind = kind;
	if (!may_hold(line->text + from, kind) ||
	    !g_regex_match_full(regex_of(&patterns[kind]), line->text, -1, (int)from, 0,
				&line->match, NULL))
		return false;
	line->start = group_start(line, 0);
	line->end = line->start + group_size(line, 0);
	return true;
}

void line_clear(struct line *line)
{
	g_clear_pointer(&line->match, g_match_info_unref);
}

/* A terminal may have wrapped the line in the middle of the next register. */
static bool is_part_of_register(const char *rest)
{
	if (!g_str_has_prefix(rest, "  "))
		return false;
	rest += strspn(rest, " ");
	rest += strspn(rest, G_CSET_a_2_z G_CSET_DIGITS);
	return !rest[strspn(rest, " 0123456789abcdef")];
}

bool line_ends_exactly(const struct line *line)
{
	if (line->kind == LINE_TRACE_END)
		return !group_size(line, 2); /* advice may follow an address */
	if (line->kind == LINE_REGISTERS)
		return !is_part_of_register(line->text + line->end);
	return line->kind == LINE_MODULE;
}

size_t group_start(const struct line *line, int group)
{
	int start = 0;

	g_match_info_fetch_pos(line->match, group, &start, NULL);
	return (size_t)MAX(start, 0);
}

size_t group_size(const struct line *line, int group)
{
	int start = 0, end = 0;

	g_match_info_fetch_pos(line->match, group, &start, &end);
	return (size_t)(end - start);
}

char *group_text(const struct line *line, int group)
{
	return group_size(line, group) ? g_strchomp(g_match_info_fetch(line->match, group)) : NULL;
}

uint64_t group_number(const struct line *line, int group, unsigned base)
{
	g_autofree char *digits = group_text(line, group);

	return digits ? g_ascii_strtoull(digits, NULL, base) : 0;
}
