/* SPDX-License-Identifier: MIT */
/*
 * What a logger puts before and after each line that a device prints. It tells apart the devices
 * that share one log, and it is no part of a message.
 */
#ifndef TOOLS_INPUT_ENVELOPE_H
#define TOOLS_INPUT_ENVELOPE_H

#include "../decode/crash.h"

/* The distance for each word that differs. A bare number, which may be a counter, adds only 1. */
#define OTHER_WORD 100

/* Zeroed, it is empty. */
struct envelope {
	char **before, **after; /* words, without dates and times */
	bool after_is_exact;	/* otherwise @after may begin with words of the device's */
	unsigned suffix_words;	/* how many of the last are known to be the logger's */
};

/* The device's own text begins at the offset @start, and ends at @end or, unless @exact, later. */
struct envelope envelope_of(const char *line, size_t start, size_t end, bool exact);
void envelope_clear(struct envelope *envelope);

/*
 * A sink that adds the sender to each crash, and passes it on to @outer. The sender is the words,
 * other than numbers, that the last two envelopes with exact ends had in common.
 */
struct channel {
	struct crash_sink sink;
	const struct crash_sink *outer;
	struct envelope envelope;
	char *sender;
};

void channel_open(struct channel *channel, const struct crash_sink *outer);
void channel_clear(struct channel *channel);

/* Empties @newer into the channel, which keeps its own end if only that is exact. */
void channel_update(struct channel *channel, struct envelope *newer);

/* Zero if nothing tells the two apart. */
unsigned envelope_distance(const struct envelope *a, const struct envelope *b);

/* How well a line suits one of the reports or exports that are being read. */
struct affinity {
	unsigned distance;
	unsigned expectation; /* 0 if no such line was to come next; more for a firmer claim */
	unsigned last_line;
};

bool affinity_is_better(const struct affinity *a, const struct affinity *b);

/* The size of the longest end of @text that is also an end of @other, but for its numbers. */
size_t shared_end(const char *text, const char *other);

/* If the offset @start lies in a field that JSON or CSV quotes, the rest of it, to free. */
char *quoted_rest(const char *line, size_t start);

#endif
