// SPDX-License-Identifier: MIT
/*
 * Nothing announces these forms, so whatever could be hex or base64 is decoded and scanned. Only a
 * record's magic number brings a result, and its checksum then proves that the reading was right.
 * Within a record, a line gives only the one run of data that continues the last.
 */
#include "dump.h"

#include "rows.h"
#include "scan.h"

#define MIN_RUN_BYTES	8  /* fewer are taken only where more were expected */
#define MIN_BASE64	12 /* characters, likewise */
#define MAX_OTHER_LINES 64 /* in a row, after which a record is cut off */
#define MAX_GAP_BYTES	65536
#define BASE64_MAGIC	"9XNwb"
#define BASE64_ALPHABET G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "+/-_"

/* One way to read the text as bytes. */
struct reading {
	struct crash_sink sink; /* adds the line */
	const struct crash_sink *outer;
	struct scanner *scanner;
	unsigned first_line, last_line; /* of the record that it is in */
};

struct dump_reader {
	unsigned line;

	/* A debugger prints each word with its high byte first, and xxd does not. */
	struct reading as_written, as_words;
	struct hex_row row, last_row;
	bool repeats; /* hexdump has put "*" for rows like the last */

	struct reading base64;
	size_t base64_column;
	int base64_state;
	unsigned base64_bits;
};

static void on_crash(void *context, struct crash *crash)
{
	const struct reading *reading = context;

	crash->line = reading->first_line;
	reading->outer->crash(reading->outer->context, crash);
}

static void on_problem(void *context, unsigned line, const char *message)
{
	const struct reading *reading = context;

	(void)line;
	reading->outer->problem(reading->outer->context, reading->first_line, message);
}

static void reading_open(struct reading *reading, const struct crash_sink *sink)
{
	reading->sink =
		(struct crash_sink){ .crash = on_crash, .problem = on_problem, .context = reading };
	reading->outer = sink;
	reading->scanner = scanner_new(&reading->sink, NULL);
}

static bool is_in_record(const struct reading *reading)
{
	return scanner_is_in_record(reading->scanner);
}

static void feed(struct reading *reading, const uint8_t *bytes, size_t size, unsigned line)
{
	if (!is_in_record(reading)) {
		reading->first_line = line;
		/* The scanner is sure of a record at the start of a dump, however damaged. */
		if (size >= 2 * MIN_RUN_BYTES && starts_with_record_magic(bytes, size))
			scanner_flush(reading->scanner);
	}
	reading->last_line = line;
	scanner_feed(reading->scanner, bytes, size);
}

/* Hex. */

static uint8_t *as_words(const struct hex_row *row)
{
	uint8_t *bytes = g_malloc0(row->bytes->len);

	for (size_t n = 0, size = row->cell_size; n < row->bytes->len; n++)
		bytes[n] = row->bytes->data[n - n % size + (size - 1 - n % size)];
	return bytes;
}

static void feed_row(struct dump_reader *reader, const struct hex_row *row)
{
	g_autofree uint8_t *words = row->cell_size > 1 ? as_words(row) : NULL;

	feed(&reader->as_written, row->bytes->data, row->bytes->len, reader->line);
	if (words)
		feed(&reader->as_words, words, row->bytes->len, reader->line);
}

static bool is_in_hex_record(const struct dump_reader *reader)
{
	return is_in_record(&reader->as_written) || is_in_record(&reader->as_words);
}

/* How many bytes lie between the last row and this one. Past the limit, it is another dump. */
static uint64_t gap_before(const struct dump_reader *reader, const struct hex_row *row)
{
	const struct hex_row *last = &reader->last_row;

	if (!row->has_address || !last->has_address)
		return UINT64_MAX;
	return row->address - last->address - last->bytes->len;
}

static bool is_said_twice(const struct hex_row *row, const struct hex_row *last)
{
	return row->has_address && last->has_address && row->address == last->address &&
	       row->bytes->len == last->bytes->len &&
	       !memcmp(row->bytes->data, last->bytes->data, row->bytes->len);
}

static void take_row(struct dump_reader *reader)
{
	struct hex_row last = reader->last_row;
	uint64_t gap = gap_before(reader, &reader->row);

	if (is_in_hex_record(reader) && is_said_twice(&reader->row, &last))
		return;
	if (reader->repeats && gap <= MAX_GAP_BYTES && is_in_hex_record(reader))
		for (; gap >= last.bytes->len; gap -= last.bytes->len)
			feed_row(reader, &last);
	feed_row(reader, &reader->row);
	reader->repeats = false;
	reader->last_row = reader->row;
	reader->row.bytes = last.bytes;
}

/* Tools that read flash leave out the rows that are erased. */
static void take_file_row(struct dump_reader *reader)
{
	uint64_t gap = gap_before(reader, &reader->row);

	if (!reader->row.bytes->len)
		return;
	if (gap && gap <= MAX_GAP_BYTES && is_in_record(&reader->as_written)) {
		g_autofree uint8_t *erased = memset(g_malloc(gap), 0xff, gap);

		feed(&reader->as_written, erased, gap, reader->line);
	}
	take_row(reader);
}

static bool row_starts_record(const struct hex_row *row)
{
	g_autofree uint8_t *words = as_words(row);

	return starts_with_record_magic(row->bytes->data, row->bytes->len) ||
	       starts_with_record_magic(words, row->bytes->len);
}

/* The likelier a row is to continue the last, the higher. Zero if it does not. */
static size_t continuity(const struct dump_reader *reader, const struct hex_row *row)
{
	const struct hex_row *last = &reader->last_row;

	if (!gap_before(reader, row))
		return SIZE_MAX;
	if (row->column == last->column)
		return SIZE_MAX - 1;
	if (row->bytes->len < MIN_RUN_BYTES || row->cell_size != last->cell_size)
		return 0;
	return row->bytes->len;
}

static void read_hex(struct dump_reader *reader, const char *text)
{
	bool continues = is_in_hex_record(reader);
	struct hex_row *row = &reader->row;
	size_t best = 0, best_at = 0;

	for (size_t at = 0; next_hex_row(text, &at, row);) {
		bool is_long = row->bytes->len >= MIN_RUN_BYTES || row->has_address;

		if (is_long && (!is_in_hex_record(reader) || row_starts_record(row))) {
			take_row(reader);
			continues = false;
		} else if (continues && continuity(reader, row) > best) {
			best = continuity(reader, row);
			best_at = row->column;
		}
	}
	if (continues && best && next_hex_row(text, &best_at, row))
		take_row(reader);
}

/* Base64. */

static void take_base64(struct dump_reader *reader, const char *text, size_t at, bool continues)
{
	size_t size = strspn(text + at, BASE64_ALPHABET);
	g_autofree char *word = g_strndup(text + at, size + strspn(text + at + size, "="));
	g_autofree uint8_t *bytes = g_malloc(strlen(word) + 3);
	const char *magic = continues ? NULL : strstr(word, BASE64_MAGIC);
	const char *start = magic ? magic : word;

	if (!continues && (magic || at != reader->base64_column))
		reader->base64_state = 0;
	reader->base64_column = at;
	g_strdelimit(g_strdelimit(word, "-", '+'), "_", '/');
	size = g_base64_decode_step(start, strlen(start), bytes, &reader->base64_state,
				    &reader->base64_bits);
	feed(&reader->base64, bytes, size, reader->line);
}

/* The last bytes of a record wait for padding, which some encoders leave off. */
static void end_base64(struct dump_reader *reader)
{
	uint8_t bytes[8];
	size_t size;

	if (is_in_record(&reader->base64) && reader->base64_state >= 2) {
		size = g_base64_decode_step("==", 4 - (size_t)reader->base64_state, bytes,
					    &reader->base64_state, &reader->base64_bits);
		scanner_feed(reader->base64.scanner, bytes, size);
	}
	reader->base64_state = 0;
}

static void read_base64(struct dump_reader *reader, const char *text)
{
	bool continues = is_in_record(&reader->base64);
	size_t best = 0, best_at = 0, size;

	for (size_t at = 0; text[at += strcspn(text + at, BASE64_ALPHABET)]; at += size) {
		bool is_start = g_str_has_prefix(text + at, BASE64_MAGIC);
		size_t rank;

		size = strspn(text + at, BASE64_ALPHABET);
		rank = at == reader->base64_column ? SIZE_MAX : size < MIN_BASE64 ? 0 : size;
		if (is_start)
			end_base64(reader);
		if (size >= MIN_BASE64 && (is_start || !is_in_record(&reader->base64))) {
			take_base64(reader, text, at, false);
			continues = false;
		} else if (continues && rank > best) {
			best = rank;
			best_at = at;
		}
	}
	if (continues && best)
		take_base64(reader, text, best_at, true);
}

struct dump_reader *dump_reader_new(const struct crash_sink *sink)
{
	struct dump_reader *reader = g_new0(struct dump_reader, 1);

	reading_open(&reader->as_written, sink);
	reading_open(&reader->as_words, sink);
	reading_open(&reader->base64, sink);
	reader->row.bytes = g_byte_array_new();
	reader->last_row.bytes = g_byte_array_new();
	return reader;
}

static bool has_stalled(const struct dump_reader *reader, const struct reading *reading)
{
	return is_in_record(reading) && reader->line - reading->last_line > MAX_OTHER_LINES;
}

void dump_reader_line(struct dump_reader *reader, const char *text, unsigned line)
{
	reader->line = line;
	if (has_stalled(reader, &reader->as_written))
		scanner_flush(reader->as_written.scanner);
	if (has_stalled(reader, &reader->as_words))
		scanner_flush(reader->as_words.scanner);
	if (has_stalled(reader, &reader->base64)) {
		end_base64(reader);
		scanner_flush(reader->base64.scanner);
	}

	if (g_str_equal(text, "*")) {
		reader->repeats = true;
	} else if (hex_file_row(text, &reader->row)) {
		take_file_row(reader);
	} else {
		read_hex(reader, text);
		read_base64(reader, text);
	}
}

static void reading_close(struct reading *reading)
{
	scanner_flush(reading->scanner);
	scanner_free(reading->scanner);
}

void dump_reader_close(struct dump_reader *reader)
{
	end_base64(reader);
	reading_close(&reader->as_written);
	reading_close(&reader->as_words);
	reading_close(&reader->base64);
	g_byte_array_unref(reader->row.bytes);
	g_byte_array_unref(reader->last_row.bytes);
	g_free(reader);
}
