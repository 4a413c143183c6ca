// SPDX-License-Identifier: MIT
/*
 * The text is a linked list, and each pair has a list of the places where it was seen. Those go
 * stale as neighbours merge, so each is checked when it is used. Counts only fall, so a pair waits
 * in the queue of its old count and is moved down when it is met. Time is linear in the text.
 */
#include "grammar.h"

#include <stdbool.h>

#include "../base/ranges.h"

/* A token takes nearly four bytes, and each use saves at most two. */
#define MIN_COUNT 3

#define NOWHERE UINT32_MAX
#define MERGED	(BARRIER - 1)

struct cell {
	uint32_t token, previous, next;
};

struct sighting {
	uint32_t cell, earlier; /* the second is another sighting, or NOWHERE */
};

struct pair {
	uint32_t count, last_sighting;
	uint32_t tokens; /* 16 bits each */
	struct pair *next_queued;
};

struct builder {
	struct cell *cells; /* the first and last are barriers */
	GArray *tokens, *sightings;
	GHashTable *pairs;
	struct pair *fresh;   /* not yet in a queue */
	struct pair **queues; /* by count */
};

/* The pair that starts at @cell, or NULL. */
static struct pair *pair_at(struct builder *builder, uint32_t cell)
{
	uint32_t left = builder->cells[cell].token, right, tokens;
	struct pair *pair;

	if (left == BARRIER)
		return NULL;
	right = builder->cells[builder->cells[cell].next].token;
	if (right == BARRIER)
		return NULL;
	tokens = left << 16 | right;
	pair = g_hash_table_lookup(builder->pairs, GUINT_TO_POINTER(tokens));
	if (!pair) {
		pair = g_new(struct pair, 1);
		*pair = (struct pair){ 0, NOWHERE, tokens, builder->fresh };
		builder->fresh = pair;
		g_hash_table_insert(builder->pairs, GUINT_TO_POINTER(tokens), pair);
	}
	return pair;
}

static void note_pair(struct builder *builder, uint32_t cell)
{
	struct pair *pair = pair_at(builder, cell);

	if (!pair)
		return;
	g_array_append_vals(builder->sightings, &(struct sighting){ cell, pair->last_sighting }, 1);
	pair->last_sighting = builder->sightings->len - 1;
	pair->count++;
}

static void forget_pair(struct builder *builder, uint32_t cell)
{
	struct pair *pair = pair_at(builder, cell);

	if (pair)
		pair->count--;
}

static void enqueue(struct builder *builder, struct pair *pair)
{
	pair->next_queued = builder->queues[pair->count];
	builder->queues[pair->count] = pair;
}

static void enqueue_fresh(struct builder *builder)
{
	while (builder->fresh) {
		struct pair *pair = builder->fresh;

		builder->fresh = pair->next_queued;
		enqueue(builder, pair);
	}
}

static void merge_at(struct builder *builder, uint32_t at, uint32_t token)
{
	struct cell *first = &builder->cells[at], *second = &builder->cells[first->next];

	forget_pair(builder, first->previous);
	forget_pair(builder, first->next);
	first->token = token;
	first->next = second->next;
	builder->cells[second->next].previous = at;
	second->token = MERGED;
	note_pair(builder, first->previous);
	note_pair(builder, at);
}

static void merge_pair(struct builder *builder, const struct pair *pair, unsigned max_depth)
{
	uint32_t left = pair->tokens >> 16, right = pair->tokens & UINT16_MAX;
	const struct token *known = array_data(builder->tokens);
	struct token token = { left + 1, right, MAX(known[left].depth + 1, known[right].depth) };

	if (token.depth > max_depth)
		return;
	for (uint32_t i = pair->last_sighting; i != NOWHERE;) {
		struct sighting seen = g_array_index(builder->sightings, struct sighting, i);
		const struct cell *cell = &builder->cells[seen.cell];

		if (cell->token == left && builder->cells[cell->next].token == right)
			merge_at(builder, seen.cell, builder->tokens->len);
		i = seen.earlier;
	}
	g_array_append_val(builder->tokens, token);
	enqueue_fresh(builder);
}

void grammar_build(GArray *text, GArray *tokens, unsigned max_tokens, unsigned max_depth)
{
	uint32_t length = text->len;
	g_autofree struct cell *cells = g_new(struct cell, length + 2);
	g_autofree struct pair **queues = g_new0(struct pair *, length + 1);
	g_autoptr(GArray) sightings = array_of(struct sighting);
	g_autoptr(GHashTable) pairs = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	struct builder builder = { cells, tokens, sightings, pairs, NULL, queues };

	cells[0] = (struct cell){ BARRIER, 0, 1 };
	for (uint32_t i = 1; i <= length; i++)
		cells[i] = (struct cell){ g_array_index(text, uint32_t, i - 1), i - 1, i + 1 };
	cells[length + 1] = (struct cell){ BARRIER, length, 0 };
	for (uint32_t i = 1; i < length; i++)
		note_pair(&builder, i);
	enqueue_fresh(&builder);

	for (uint32_t count = length; count >= MIN_COUNT && tokens->len < max_tokens;) {
		struct pair *pair = queues[count];

		if (!pair) {
			count--;
			continue;
		}
		queues[count] = pair->next_queued;
		if (pair->count < count)
			enqueue(&builder, pair);
		else
			merge_pair(&builder, pair, max_depth);
	}

	g_array_set_size(text, 0);
	for (uint32_t i = 1; i <= length; i = cells[i].next)
		g_array_append_val(text, cells[i].token);
}
