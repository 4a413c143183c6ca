// SPDX-License-Identifier: MIT
/*
 * Records exported as text. Each line is numbered and checked, so it can be picked out of whatever
 * surrounds it, and a later copy of the block can supply a line that the first one lost.
 */
#include "block.h"

#include "../decode/record.h"
#include "line.h"

#define FRAMING_DIGITS	(2 * LINE_FIELD_DIGITS)
#define MAX_DIGITS	(FRAMING_DIGITS + 2 * LINE_BYTES)
#define TELLTALE_DIGITS 24		    /* so many between the marks are no accident */
#define TITLE_START	"crash record for " /* a logger may escape the quotes that follow */
#define MAX_WRAPS	8

struct chunk {
	unsigned number;
	size_t size;
	uint8_t bytes[LINE_BYTES];
};

struct block_reader {
	const struct crash_sink *sink;

	/* The block being gathered. */
	GArray *chunks; /* by number; those not yet seen have no size */
	unsigned seen, next_number;
	size_t size;	       /* of the record, from its first line */
	unsigned line;	       /* where it began, or 0 if there is none */
	unsigned damaged_line; /* the first that failed its check */

	GArray *delivered; /* the last block, whose lines may yet come again */

	/* A line that was wrapped: its first part, then the digits that end later lines. */
	GString *head, *middle;
	unsigned wraps, head_line;
};

struct block_reader *block_reader_new(const struct crash_sink *sink)
{
	struct block_reader *reader = g_new0(struct block_reader, 1);

	reader->sink = sink;
	reader->chunks = array_of(struct chunk);
	reader->delivered = array_of(struct chunk);
	reader->head = g_string_new(NULL);
	reader->middle = g_string_new(NULL);
	return reader;
}

void block_reader_free(struct block_reader *reader)
{
	g_array_unref(reader->chunks);
	g_array_unref(reader->delivered);
	g_string_free(reader->head, true);
	g_string_free(reader->middle, true);
	g_free(reader);
}

static unsigned hex_value(const char *digits, unsigned count)
{
	unsigned value = 0;

	while (count--)
		value = value << 4 | (unsigned)g_ascii_xdigit_value(*digits++);
	return value;
}

static bool parse_chunk(const GString *digits, struct chunk *chunk)
{
	if (digits->len <= FRAMING_DIGITS || digits->len > MAX_DIGITS || digits->len % 2)
		return false;
	*chunk = (struct chunk){ .number = hex_value(digits->str, LINE_FIELD_DIGITS),
				 .size = (digits->len - FRAMING_DIGITS) / 2 };
	for (size_t i = 0; i < chunk->size; i++)
		chunk->bytes[i] = (uint8_t)hex_value(digits->str + LINE_FIELD_DIGITS + 2 * i, 2);
	return record_line_check(chunk->number, chunk->bytes, chunk->size) ==
	       hex_value(digits->str + digits->len - LINE_FIELD_DIGITS, LINE_FIELD_DIGITS);
}

static bool same_chunk(const struct chunk *a, const struct chunk *b)
{
	return a->number == b->number && a->size == b->size && !memcmp(a->bytes, b->bytes, a->size);
}

static unsigned lines_wanted(const struct block_reader *reader)
{
	return (unsigned)((reader->size + LINE_BYTES - 1) / LINE_BYTES);
}

static char *describe_loss(const struct block_reader *reader, unsigned whole)
{
	if (reader->damaged_line)
		return g_strdup_printf("the exported record is damaged on line %u of the log",
				       reader->damaged_line);
	if (whole == reader->seen && !whole)
		return g_strdup("the exported record is cut off before its first line");
	if (whole == reader->seen)
		return g_strdup_printf("the exported record is cut off after %u of its %u lines",
				       whole, lines_wanted(reader));
	return g_strdup_printf("the exported record lacks its line %c%04x", LINE_START, whole);
}

static void deliver(struct block_reader *reader)
{
	uint8_t *record = g_malloc0(reader->size);
	g_autoptr(GBytes) bytes = g_bytes_new_take(record, reader->size);
	g_autoptr(GError) error = NULL;
	g_autofree char *loss = NULL;
	struct crash *crash;
	size_t intact = 0;
	unsigned whole = 0;

	for_each_in(struct chunk, chunk, reader->chunks) {
		if (intact == reader->size || chunk->size != MIN(LINE_BYTES, reader->size - intact))
			break;
		memcpy(record + intact, chunk->bytes, chunk->size);
		intact += chunk->size;
		whole++;
	}
	if (!intact || intact < reader->size)
		loss = describe_loss(reader, whole);
	crash = record_read(bytes, intact, &error);
	if (crash && loss && !crash->modules->len)
		g_clear_pointer(&crash, crash_free);
	if (!crash) {
		sink_problem(reader->sink, reader->line, "%s", loss ? loss : error->message);
		return;
	}
	if (loss)
		crash_remark(crash->faults, "%s", loss);
	crash->line = reader->line;
	reader->sink->crash(reader->sink->context, crash);
}

static void close_block(struct block_reader *reader)
{
	GArray *spare = reader->delivered;

	if (!reader->line)
		return;
	deliver(reader);
	reader->delivered = reader->chunks;
	reader->chunks = g_array_set_size(spare, 0);
	reader->line = reader->damaged_line = reader->seen = reader->next_number = 0;
	reader->size = 0;
}

static void note_damage(struct block_reader *reader, unsigned line)
{
	if (!reader->line)
		reader->line = line;
	if (!reader->damaged_line)
		reader->damaged_line = line;
}

static size_t record_size(const struct chunk *first)
{
	struct record_header header;

	memcpy(&header, first->bytes, sizeof(header));
	return MIN((size_t)header.body + header.size, RECORD_MAX_SIZE);
}

static struct chunk *chunk_at(GArray *chunks, unsigned number)
{
	return number < chunks->len ? &g_array_index(chunks, struct chunk, number) : NULL;
}

static void add_chunk(struct block_reader *reader, const struct chunk *chunk, unsigned line)
{
	const struct chunk *old = chunk_at(reader->delivered, chunk->number);
	struct chunk *slot = chunk_at(reader->chunks, chunk->number);

	if (chunk->number >= RECORD_MAX_SIZE / LINE_BYTES ||
	    (!reader->line && chunk->number && old && same_chunk(old, chunk)))
		return;
	/* Only the header tells two records apart, so lines without one are never pooled. */
	if (slot && (slot->size || !chunk->number) && !same_chunk(slot, chunk))
		close_block(reader);
	if (!reader->line)
		reader->line = line;
	if (chunk->number >= reader->chunks->len)
		g_array_set_size(reader->chunks, chunk->number + 1);

	slot = chunk_at(reader->chunks, chunk->number);
	reader->seen += !slot->size;
	*slot = *chunk;
	reader->next_number = chunk->number + 1;
	if (!chunk->number)
		reader->size = record_size(chunk);
	if (reader->size && reader->seen >= lines_wanted(reader))
		close_block(reader);
}

static void drop_head(struct block_reader *reader)
{
	if (reader->wraps && reader->line && reader->head->len >= TELLTALE_DIGITS)
		note_damage(reader, reader->head_line);
	reader->wraps = 0;
}

/* The hex digits that end at @end. */
static const char *digits_before(const char *start, const char *end)
{
	while (end > start && g_ascii_isxdigit(end[-1]))
		end--;
	return end;
}

/* The next line has a prefix too, which may end in digits, and other lines may come between. */
static bool finish_wrapped(struct block_reader *reader, const char *tail, const char *end)
{
	g_autoptr(GString) digits = g_string_new(NULL);
	struct chunk chunk;

	for (tail = MAX(tail, end - MIN(end - tail, MAX_DIGITS)); tail <= end; tail++) {
		for (int with_middle = 1; with_middle >= 0; with_middle--) {
			g_string_printf(digits, "%s%s%.*s", reader->head->str,
					with_middle ? reader->middle->str : "", (int)(end - tail),
					tail);
			if (parse_chunk(digits, &chunk)) {
				reader->wraps = 0;
				add_chunk(reader, &chunk, reader->head_line);
				return true;
			}
		}
	}
	return false;
}

static bool continue_wrapped(struct block_reader *reader, const char *text)
{
	const char *end = text + strlen(text), *mark = strrchr(text, LINE_END);

	if (mark && finish_wrapped(reader, digits_before(text, mark), mark))
		return true;
	while (end > text && end[-1] == ' ')
		end--;
	text = digits_before(text, end);
	g_string_append_len(reader->middle, text, MIN(end - text, MAX_DIGITS));
	if (++reader->wraps > MAX_WRAPS)
		drop_head(reader);
	return false;
}

/* Reads from just after a start mark. */
static bool read_marked(struct block_reader *reader, const char *text, unsigned line)
{
	size_t size = strcspn(text, (const char[]){ LINE_START, LINE_END, 0 });
	g_autoptr(GString) digits = g_string_new(NULL);
	size_t others = 0;
	struct chunk chunk;

	for (size_t i = 0; i < size; i++) {
		if (g_ascii_isxdigit(text[i]))
			g_string_append_c(digits, text[i]);
		else
			others += text[i] != ' ';
	}
	if (parse_chunk(digits, &chunk) && (text[size] == LINE_END || digits->len == MAX_DIGITS)) {
		drop_head(reader);
		add_chunk(reader, &chunk, line);
		return true;
	}
	if (!text[size] && !others && digits->len <= MAX_DIGITS) {
		drop_head(reader);
		g_string_assign(reader->head, digits->str);
		g_string_truncate(reader->middle, 0);
		reader->wraps = 1;
		reader->head_line = line;
		return digits->len >= LINE_FIELD_DIGITS;
	}
	if (digits->len >= TELLTALE_DIGITS && others < digits->len / 8 &&
	    (reader->line || text[size] == LINE_END)) {
		note_damage(reader, line);
		return true;
	}
	return false;
}

const char *block_find_title(const char *text)
{
	const char *start = find_caseless(text, TITLE_START);

	return start && find_caseless(start, "unspool decode") ? start : NULL;
}

bool block_reader_rest(struct block_reader *reader, const char *text)
{
	return reader->wraps && continue_wrapped(reader, text);
}

bool block_reader_line(struct block_reader *reader, const char *text, unsigned line)
{
	bool known = false;

	if (block_find_title(text)) {
		if (!reader->size && (reader->seen || reader->damaged_line))
			close_block(reader);
		if (!reader->line)
			reader->line = line;
		return true;
	}
	while ((text = strchr(text, LINE_START)))
		known |= read_marked(reader, ++text, line);
	return known;
}

bool block_reader_expects(const struct block_reader *reader, unsigned number)
{
	return reader->line && number == reader->next_number;
}

bool block_reader_is_idle(const struct block_reader *reader)
{
	return !reader->line && !reader->wraps;
}

bool block_reader_has_only_title(const struct block_reader *reader)
{
	return !reader->seen && !reader->damaged_line;
}

void block_reader_flush(struct block_reader *reader)
{
	reader->wraps = 0;
	close_block(reader);
}
