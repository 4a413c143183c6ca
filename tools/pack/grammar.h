/* SPDX-License-Identifier: MIT */
/* Re-Pair (Larsson and Moffat): replaces the commonest pair of tokens by a new one, repeatedly. */
#ifndef TOOLS_PACK_GRAMMAR_H
#define TOOLS_PACK_GRAMMAR_H

#include <stdint.h>

#include <glib.h>

/* In a text: no pair reaches across it. */
#define BARRIER UINT32_MAX

struct token {
	uint32_t left, right; /* 1 + a token and a token, or 0 and a letter */
	uint32_t depth;	      /* the right halves that wait while it is expanded */
};

/* Shortens @text, an array of uint32_t that index @tokens, by adding to @tokens. */
void grammar_build(GArray *text, GArray *tokens, unsigned max_tokens, unsigned max_depth);

#endif
