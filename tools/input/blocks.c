// SPDX-License-Identifier: MIT
#include "blocks.h"

#include "../decode/record.h"
#include "block.h"
#include "envelope.h"

#define MAX_OPEN      1024
#define IDLE_PATIENCE 16 /* lines of the log, within which a logger may repeat the last */
#define TITLE_NUMBER  G_MAXUINT

struct open_block {
	struct block_reader *reader;
	struct channel channel;
	unsigned last_line;
};

struct blocks {
	const struct crash_sink *sink;
	GPtrArray *open; /* struct open_block, oldest first */
};

struct blocks *blocks_new(const struct crash_sink *sink)
{
	struct blocks *blocks = g_new0(struct blocks, 1);

	blocks->sink = sink;
	blocks->open = g_ptr_array_new();
	return blocks;
}

static void close_block(struct blocks *blocks, unsigned index, bool is_binary)
{
	struct open_block *block = g_ptr_array_remove_index(blocks->open, index);

	if (!is_binary || !block_reader_has_only_title(block->reader))
		block_reader_flush(block->reader);
	block_reader_free(block->reader);
	channel_clear(&block->channel);
	g_free(block);
}

static struct open_block *open_block(struct blocks *blocks)
{
	struct open_block *block = g_new0(struct open_block, 1);

	if (blocks->open->len == MAX_OPEN)
		close_block(blocks, 0, false);
	channel_open(&block->channel, blocks->sink);
	block->reader = block_reader_new(&block->channel.sink);
	g_ptr_array_add(blocks->open, block);
	return block;
}

/* The first start mark that has a line's number after it. A prefix may hold "user@host". */
static const char *find_mark(const char *text, unsigned *number)
{
	while ((text = strchr(text, LINE_START))) {
		const char *at = ++text;
		unsigned digits = 0, strays = 0;

		for (*number = 0; digits < LINE_FIELD_DIGITS; at++) {
			if (*at == ' ' || (*at && !g_ascii_isalnum(*at) && !strays++))
				continue;
			if (!g_ascii_isxdigit(*at))
				break;
			*number = *number << 4 | (unsigned)g_ascii_xdigit_value(*at);
			digits++;
		}
		if (digits == LINE_FIELD_DIGITS || !*at)
			return text - 1;
	}
	return NULL;
}

static bool find_envelope(const char *text, struct envelope *envelope, unsigned *number)
{
	const char *start = block_find_title(text), *end;

	*number = TITLE_NUMBER;
	if (!start)
		start = find_mark(text, number);
	if (!start)
		return false;
	end = strchr(start, *number == TITLE_NUMBER ? ':' : LINE_END);
	*envelope = envelope_of(text, (size_t)(start - text),
				end ? (size_t)(end + 1 - text) : strlen(text), end);
	return true;
}

static struct open_block *choose(struct blocks *blocks, const struct envelope *envelope,
				 unsigned number)
{
	struct open_block *chosen = NULL;
	struct affinity best = { 0 };

	for (unsigned n = 0; n < blocks->open->len; n++) {
		struct open_block *block = blocks->open->pdata[n];
		struct affinity affinity = { envelope_distance(&block->channel.envelope, envelope),
					     block_reader_expects(block->reader, number),
					     block->last_line };
		bool is_beginning = !number || number == TITLE_NUMBER;

		if (is_beginning && affinity.distance && !affinity.expectation)
			continue;
		if (!chosen || affinity_is_better(&affinity, &best)) {
			chosen = block;
			best = affinity;
		}
	}
	return chosen ? chosen : open_block(blocks);
}

bool blocks_line(struct blocks *blocks, const char *text, unsigned line)
{
	struct envelope envelope;
	struct open_block *block;
	bool is_known = false;
	unsigned number;

	for (unsigned n = 0; n < blocks->open->len;) {
		block = blocks->open->pdata[n];
		is_known |= block_reader_rest(block->reader, text);
		if (block_reader_is_idle(block->reader) && line - block->last_line > IDLE_PATIENCE)
			close_block(blocks, n, false);
		else
			n++;
	}
	if (!find_envelope(text, &envelope, &number))
		return is_known;
	block = choose(blocks, &envelope, number);
	if (block_reader_line(block->reader, text, line)) {
		channel_update(&block->channel, &envelope);
		block->last_line = line;
		is_known = true;
	}
	envelope_clear(&envelope);
	return is_known;
}

void blocks_close(struct blocks *blocks, bool is_binary)
{
	while (blocks->open->len)
		close_block(blocks, 0, is_binary);
	g_ptr_array_unref(blocks->open);
	g_free(blocks);
}
