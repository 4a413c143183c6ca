// SPDX-License-Identifier: MIT
/* Writes the names of functions: their letters, compressed to tokens, in blocks. */
#include "../base/output.h"
#include "grammar.h"
#include "table.h"

/* Two bytes of ULEB128 number this many, and the halves of a token then take 14 bits each. */
#define MAX_TOKENS ((1U << 14) - 1)

#define LETTERS	 ((LETTER_MAX_ALIGN + 2) * LETTER_FUNCTION)
#define ELLIPSIS "..."

struct speller {
	GArray *text;		    /* uint32_t: tokens, with a barrier before each block */
	GArray *tokens;		    /* struct token */
	GArray *sizes, *blocks;	    /* uint32_t: of each function; the position of each block */
	uint32_t token_of[LETTERS]; /* plus one */
	uint32_t end;		    /* of the last function */
	unsigned align;		    /* that most functions have */
	char last_name[NAME_MAX_LENGTH + 1];
};

static void add_letter(struct speller *speller, uint32_t letter)
{
	uint32_t token;

	if (!speller->token_of[letter]) {
		g_array_append_vals(speller->tokens, &(struct token){ .right = letter }, 1);
		speller->token_of[letter] = speller->tokens->len;
	}
	token = speller->token_of[letter] - 1;
	g_array_append_val(speller->text, token);
}

static void add_entry(struct speller *speller, unsigned align, uint32_t start, uint32_t size,
		      const char *name)
{
	unsigned kept = 0;

	if (speller->sizes->len % BLOCK_FUNCTIONS == 0) {
		g_array_append_vals(speller->text, &(uint32_t){ BARRIER }, 1);
		g_array_append_val(speller->blocks, speller->end);
		speller->last_name[0] = '\0';
	}
	while (name[kept] && name[kept] == speller->last_name[kept])
		kept++;
	/* A byte or two are likelier to be chance than a shared word, and would split a token. */
	if (kept < 3)
		kept = 0;
	add_letter(speller, (align + 1) * LETTER_FUNCTION + kept);
	for (const char *p = name + kept; *p; p++)
		add_letter(speller, (uint8_t)*p);
	g_array_append_val(speller->sizes, size);
	g_strlcpy(speller->last_name, name, sizeof(speller->last_name));
	speller->end = start + size;
}

static bool pads_to(uint32_t end, uint32_t start, unsigned align)
{
	return ((end + (1U << align) - 1) & -(1U << align)) == start;
}

/* A gap that is not mere padding is a function with no name. */
static void add_function(struct speller *speller, uint32_t start, uint32_t size, const char *name)
{
	unsigned align = speller->align;

	for (unsigned a = 0; a <= LETTER_MAX_ALIGN && !pads_to(speller->end, start, align); a++)
		align = a;
	if (!pads_to(speller->end, start, align)) {
		add_entry(speller, 0, speller->end, start - speller->end, "");
		align = 0;
	}
	add_entry(speller, align, start, size, name);
}

static unsigned usual_alignment(GArray *functions)
{
	unsigned votes[LETTER_MAX_ALIGN + 1] = { 0 }, best = 0;
	uint32_t end = 0;

	for_each_in(struct symbol, function, functions) {
		for (unsigned align = 0; align <= LETTER_MAX_ALIGN; align++)
			votes[align] += pads_to(end, function->start, align);
		end = function->end;
	}
	for (unsigned align = 0; align <= LETTER_MAX_ALIGN; align++)
		best = votes[align] > votes[best] ? align : best;
	return best;
}

static char *name_to_store(const char *symbol)
{
	g_autofree char *plain = symbol_demangle(symbol, false);
	char *name = printable(plain);

	if (strlen(name) > NAME_MAX_LENGTH) {
		char *cut = g_utf8_prev_char(name + NAME_MAX_LENGTH - strlen(ELLIPSIS) + 1);

		memcpy(cut, ELLIPSIS, sizeof(ELLIPSIS));
	}
	return name;
}

static void spell_functions(struct speller *speller, const struct table *table)
{
	speller->align = usual_alignment(table->image->functions);
	for_each_in(struct symbol, function, table->image->functions) {
		const struct range *code = ranges_find(table->image->code, function->start);
		g_autofree char *name = name_to_store(function->name);

		if (code)
			add_function(speller, table_position(table, function->start),
				     MIN(function->end, code->end) - function->start, name);
	}
	add_entry(speller, 0, speller->end, 0, "");
}

struct token_use {
	uint32_t token, uses;
};

static int most_used_first(const void *a, const void *b)
{
	return COMPARE(((const struct token_use *)b)->uses, ((const struct token_use *)a)->uses);
}

/* Writes the tokens, the commonest first so that they take one byte. Returns their numbers. */
static uint32_t *write_tokens(const struct speller *speller, struct table *table)
{
	unsigned count = speller->tokens->len;
	g_autoptr(GArray) order = array_of(struct token_use);
	g_autofree uint32_t *records = g_new(uint32_t, 2 * count);
	uint32_t *numbers = g_new0(uint32_t, count);

	for (uint32_t t = 0; t < count; t++)
		g_array_append_vals(order, &(struct token_use){ t, 0 }, 1);
	for_each_in(uint32_t, token, speller->text)
		if (*token != BARRIER)
			g_array_index(order, struct token_use, *token).uses++;
	g_array_sort(order, most_used_first);
	for (uint32_t n = 0; n < count; n++)
		numbers[g_array_index(order, struct token_use, n).token] = n;

	for (uint32_t t = 0; t < count; t++) {
		const struct token *token = &g_array_index(speller->tokens, struct token, t);

		records[2 * numbers[t]] = token->left ? numbers[token->left - 1] + 1 : 0;
		records[2 * numbers[t] + 1] = token->left ? numbers[token->right] : token->right;
	}
	table_add_records(table, FIELD_TOKEN_LEFT, 2, records, count);
	return numbers;
}

/* How many functions start within each token. A token's halves come before it. */
static uint32_t *count_functions(GArray *tokens)
{
	uint32_t *functions = g_new0(uint32_t, tokens->len);

	for (uint32_t t = 0; t < tokens->len; t++) {
		const struct token *token = &g_array_index(tokens, struct token, t);

		functions[t] = token->left ? functions[token->left - 1] + functions[token->right]
					   : token->right >= LETTER_FUNCTION;
	}
	return functions;
}

static void write_blocks(const struct speller *speller, struct table *table)
{
	g_autofree uint32_t *numbers = write_tokens(speller, table);
	g_autofree uint32_t *functions = count_functions(speller->tokens);
	uint32_t index = table_grow_aligned(table, (size_t)speller->blocks->len * BLOCK_SIZE,
					    PACKED_WORD_SIZE);
	const uint32_t *position = array_data(speller->blocks);
	const uint32_t *size = array_data(speller->sizes);

	table_set_word(table, PACKED_AT_BLOCKS, index);
	table_set_word(table, PACKED_AT_BLOCK_COUNT, speller->blocks->len);
	for_each_in(uint32_t, token, speller->text) {
		if (*token == BARRIER) {
			table_set_word(table, index + BLOCK_AT_POSITION, *position++);
			table_set_word(table, index + BLOCK_AT_STREAM, table->bytes->len);
			index += BLOCK_SIZE;
			continue;
		}
		append_uleb(table->bytes, numbers[*token]);
		for (uint32_t n = 0; n < functions[*token]; n++)
			append_uleb(table->bytes, *size++);
	}
}

void table_add_names(struct table *table)
{
	g_autoptr(GArray) text = array_of(uint32_t), tokens = array_of(struct token);
	g_autoptr(GArray) sizes = array_of(uint32_t), blocks = array_of(uint32_t);
	struct speller speller = {
		.text = text, .tokens = tokens, .sizes = sizes, .blocks = blocks
	};

	spell_functions(&speller, table);
	grammar_build(text, tokens, MAX_TOKENS, TOKEN_MAX_DEPTH);
	write_blocks(&speller, table);
}
