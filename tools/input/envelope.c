// SPDX-License-Identifier: MIT
#include "envelope.h"

#define MAX_WORDS 64

/* What changes from line to line of one device. Addresses such as 10.0.0.7 must not match. */
#define DATE "\\d{4}[-/]\\d\\d[-/]\\d\\d[T_]?|\\b[A-Z][a-z]{2} +\\d\\d?(?= \\d\\d:)"
#define TIME \
	"(?<![0-9a-f]:)\\d+:\\d\\d:\\d\\d(?!:[0-9a-f]{2}\\b)(?:[.,]\\d+)*(?:Z|[+-]\\d\\d:?\\d\\d)?"
#define SECONDS "(?<![\\w.-])\\d+\\.\\d+(?![\\d.])"
#define CPU_TAG "\\[cpu\\d+\\]"

static bool is_word_byte(char c)
{
	return g_ascii_isalnum(c) || (c & 0x80);
}

static char *without_times(const char *text, size_t size)
{
	static GRegex *times;

	if (!times)
		times = g_regex_new(DATE "|" TIME "|" SECONDS "|" CPU_TAG, G_REGEX_RAW, 0, NULL);
	return g_regex_replace_literal(times, text, (gssize)size, 0, " ", 0, NULL);
}

static char **words_of(const char *text, size_t size)
{
	g_autofree char *rest = strspn(text, " ") < size ? without_times(text, size) : NULL;
	GPtrArray *words = g_ptr_array_new();

	for (const char *at = rest, *end; at && *at && words->len < MAX_WORDS; at = end) {
		for (end = at; is_word_byte(*end) || (end > at && *end && strchr("._-", *end));)
			end++;
		if (end > at)
			g_ptr_array_add(words, g_strndup(at, (size_t)(end - at)));
		else
			end++;
	}
	g_ptr_array_add(words, NULL);
	return (char **)g_ptr_array_free(words, false);
}

struct envelope envelope_of(const char *line, size_t start, size_t end, bool exact)
{
	char **after = words_of(line + end, strlen(line + end));

	return (struct envelope){ words_of(line, start), after, exact,
				  exact ? g_strv_length(after) : 0 };
}

void envelope_clear(struct envelope *envelope)
{
	g_strfreev(envelope->before);
	g_strfreev(envelope->after);
	*envelope = (struct envelope){ 0 };
}

static unsigned count_words(char **words)
{
	return words ? g_strv_length(words) : 0;
}

static bool is_number(const char *word)
{
	return !word[strspn(word, G_CSET_DIGITS)];
}

/* Between the last @count words of each. */
static unsigned distance(char **a, char **b, unsigned count)
{
	unsigned in_a = count_words(a), in_b = count_words(b), sum = 0;

	for (unsigned back = 1; back <= count; back++) {
		const char *ours = back <= in_a ? a[in_a - back] : NULL;
		const char *theirs = back <= in_b ? b[in_b - back] : NULL;

		if (g_strcmp0(ours, theirs))
			sum += ours && theirs && is_number(ours) && is_number(theirs) ? 1
										      : OTHER_WORD;
	}
	return sum;
}

unsigned envelope_distance(const struct envelope *a, const struct envelope *b)
{
	unsigned before = MAX(count_words(a->before), count_words(b->before));
	unsigned after = MAX(a->suffix_words, b->suffix_words);

	return distance(a->before, b->before, before) + distance(a->after, b->after, after);
}

static void add_shared(GString *sender, char **words, char **others)
{
	for (; words && others && *words; words++)
		if (!is_number(*words) && g_strv_contains((const char **)others, *words))
			g_string_append_printf(sender, "%s ", *words);
}

void channel_update(struct channel *channel, struct envelope *newer)
{
	struct envelope older = channel->envelope;
	GString *sender;

	if (older.after_is_exact && newer->after_is_exact) {
		sender = g_string_new(NULL);
		add_shared(sender, older.before, newer->before);
		add_shared(sender, older.after, newer->after);
		g_free(channel->sender);
		channel->sender = g_string_free(sender, !sender->len);
	} else if (older.after_is_exact) {
		g_strfreev(newer->after);
		newer->after = g_steal_pointer(&older.after);
		newer->after_is_exact = true;
		newer->suffix_words = older.suffix_words;
	}
	channel->envelope = *newer;
	*newer = (struct envelope){ 0 };
	envelope_clear(&older);
}

static void pass_crash(void *context, struct crash *crash)
{
	const struct channel *channel = context;

	crash->sender = crash_string(crash, channel->sender);
	channel->outer->crash(channel->outer->context, crash);
}

static void pass_problem(void *context, unsigned line, const char *message)
{
	const struct channel *channel = context;

	channel->outer->problem(channel->outer->context, line, message);
}

void channel_open(struct channel *channel, const struct crash_sink *outer)
{
	*channel = (struct channel){ .sink = { pass_crash, pass_problem, NULL, channel },
				     .outer = outer };
}

void channel_clear(struct channel *channel)
{
	envelope_clear(&channel->envelope);
	g_free(channel->sender);
}

bool affinity_is_better(const struct affinity *a, const struct affinity *b)
{
	if (!a->distance != !b->distance)
		return !a->distance;
	if (a->expectation != b->expectation)
		return a->expectation > b->expectation;
	if (a->distance != b->distance)
		return a->distance < b->distance;
	return a->last_line >= b->last_line;
}

/* A word or one other character, read backwards from the offset @end. */
struct token {
	size_t start, end;
	bool has_digit;
};

static struct token token_before(const char *text, size_t end)
{
	struct token token = { 0 };

	while (end && text[end - 1] == ' ')
		end--;
	for (token.start = token.end = end; token.start && is_word_byte(text[token.start - 1]);)
		token.has_digit |= g_ascii_isdigit(text[--token.start]);
	if (token.start == end && end)
		token.start--;
	return token;
}

size_t shared_end(const char *text, const char *other)
{
	size_t size = strlen(text), at = size, other_at = strlen(other);

	for (;;) {
		struct token a = token_before(text, at), b = token_before(other, other_at);
		bool is_same = a.end - a.start == b.end - b.start &&
			       !memcmp(text + a.start, other + b.start, a.end - a.start);

		if (!a.end || !b.end || (!is_same && !(a.has_digit && b.has_digit)))
			return size - at;
		at = a.start;
		other_at = b.start;
	}
}

char *quoted_rest(const char *line, size_t start)
{
	bool is_quoted = false;
	GString *rest;

	for (size_t n = 0; n < start; n++)
		is_quoted ^= line[n] == '"' && (!n || line[n - 1] != '\\');
	if (!is_quoted)
		return NULL;
	rest = g_string_new(NULL);
	for (const char *at = line + start; *at; at++) {
		if (g_str_has_prefix(at, "\"\"") || g_str_has_prefix(at, "\\\""))
			at++;
		else if (*at == '"')
			break;
		g_string_append_c(rest, *at);
	}
	return g_string_free(rest, false);
}
