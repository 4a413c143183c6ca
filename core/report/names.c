// SPDX-License-Identifier: MIT
/*
 * Function names from a packed table. A block of functions is a stream of tokens, each of which
 * is a letter or a pair of tokens. A name keeps the first bytes of the one before, so a look-up
 * spells every name from the start of the block, each on top of the last.
 */
#include <unspool/symbol.h>

#include "../source/packed/table.h"
#include "text.h"

/* Printing takes a name in pieces, to spare the stack. */
#define NAME_PIECE_SIZE 32

#define FEED_LETTERS 16

struct name_search {
	char *piece; /* receives @piece_size bytes of the name, from byte @skip */
	uint32_t skip, piece_size;
	uint32_t offset, size, length; /* the result */
};

struct letters {
	uint32_t stream; /* an offset in the table */
	unsigned depth;
	uint16_t waiting[TOKEN_MAX_DEPTH];
};

/* A ULEB128. Past the end of the table it is zero, which ends all names. */
static APART uint32_t next_number(const struct unspool_module *module, uint32_t *stream)
{
	uint32_t value = 0, byte;

	for (unsigned shift = 0; shift < 32; shift += 7) {
		byte = *stream < packed_size(module) ? packed_bytes(module)[(*stream)++] : 0;
		value |= (byte & 0x7f) << shift;
		if (byte < 0x80)
			break;
	}
	return value;
}

static uint32_t next_letter(const struct unspool_module *module, struct letters *letters)
{
	uint32_t token = letters->depth ? letters->waiting[--letters->depth]
					: next_number(module, &letters->stream);

	for (;;) {
		uint32_t left = packed_field(module, FIELD_TOKEN_LEFT, token);
		uint32_t right = packed_field(module, FIELD_TOKEN_RIGHT, token);

		if (!left || letters->depth == TOKEN_MAX_DEPTH)
			return right;
		letters->waiting[letters->depth++] = (uint16_t)right;
		token = left - 1;
	}
}

/* The offset of the last block that starts at or before @position, or 0 if there is none. */
static uint32_t find_block(const struct unspool_module *module, uint32_t position)
{
	uint32_t first = load_aligned(packed_bytes(module) + PACKED_AT_BLOCKS), found = 0;

	for (uint32_t count = load_aligned(packed_bytes(module) + PACKED_AT_BLOCK_COUNT); count;
	     count /= 2) {
		uint32_t middle = first + count / 2 * BLOCK_SIZE;

		if (packed_word(module, middle + BLOCK_AT_POSITION) <= position) {
			found = middle;
			first = middle + BLOCK_SIZE;
			count--;
		}
	}
	return found;
}

static bool find_name(const struct unspool_space *space, const struct unspool_module *module,
		      unspool_addr address, struct name_search *search)
{
	uint32_t position, block, end, length = 0;
	struct letters letters;

	if (!HAS_NAMES || packed_check_header(module) || !packed_matches(module))
		return false;
	position = packed_position(module, address);
	block = position == NO_POSITION ? 0 : find_block(module, position);
	if (!block)
		return false;
	end = packed_word(module, block + BLOCK_AT_POSITION);
	letters.stream = packed_word(module, block + BLOCK_AT_STREAM);
	letters.depth = 0;
	search->offset = search->size = 0;

	for (unsigned begun = 0; begun <= BLOCK_FUNCTIONS && length <= NAME_MAX_LENGTH;) {
		uint32_t letter = next_letter(module, &letters), start, spare;

		if (!(length % FEED_LETTERS) || letter >= LETTER_FUNCTION)
			feed_watchdog(space);
		if (letter < LETTER_FUNCTION) {
			uint32_t index = length - search->skip;

			if (index < search->piece_size)
				search->piece[index] =
					(char)(letter < ' ' || letter == 0x7f ? '?' : letter);
			length++;
			continue;
		}
		/* The function before this one is now spelled out. */
		if (search->offset < search->size) {
			search->length = length;
			return length != 0;
		}
		spare = (1U << (letter / LETTER_FUNCTION - 1) % 8) - 1;
		start = (end + spare) & ~spare;
		search->offset = position - start;
		search->size = next_number(module, &letters.stream);
		end = start + search->size;
		if (position < start || !search->size || letter % LETTER_FUNCTION > length)
			break;
		length = letter % LETTER_FUNCTION;
		begun++;
	}
	return false;
}

UNSPOOL_API bool unspool_symbol(const struct unspool_module *module, unspool_addr address,
				char *name, size_t name_size, struct unspool_symbol_info *info)
{
	uint32_t room = name_size < UNSPOOL_NAME_SIZE ? (uint32_t)name_size : UNSPOOL_NAME_SIZE;
	struct name_search search;
	bool found;

	search.piece = name;
	search.skip = 0;
	search.piece_size = room;
	found = module && find_name(NULL, module, address, &search);
	if (room)
		name[!found ? 0 : search.length < room ? search.length : room - 1] = '\0';
	if (found && info) {
		info->start = address - search.offset;
		info->offset = search.offset;
		info->size = search.size;
		info->name_length = search.length;
	}
	return found;
}

static bool put_symbol_after(const struct unspool_writer *writer, const char *prefix,
			     const struct unspool_space *space, const struct unspool_module *module,
			     unspool_addr pc, unspool_addr call_site)
{
	char piece[NAME_PIECE_SIZE];
	struct name_search search;

	search.piece = piece;
	search.skip = 0;
	search.piece_size = sizeof(piece);
	do {
		uint32_t left;

		if (!find_name(space, module, call_site, &search))
			return false;
		if (!search.skip)
			unspool_put(writer, prefix);
		left = search.length - search.skip;
		put_bytes(writer, piece, left < sizeof(piece) ? left : sizeof(piece));
		search.skip += sizeof(piece);
	} while (search.skip < search.length);

	put_number(writer, "+0x", search.offset + (pc - call_site), 1);
	put_number(writer, "/0x", search.size, 1);
	return true;
}

INTERNAL bool put_symbol(const struct unspool_writer *writer, const struct unspool_space *space,
			 const struct unspool_module *module, unspool_addr pc,
			 unspool_addr call_site)
{
	return put_symbol_after(writer, "  ", space, module, pc, call_site);
}

UNSPOOL_API bool unspool_print_symbol(const struct unspool_writer *writer,
				      const struct unspool_module *module, unspool_addr pc,
				      unspool_addr call_site)
{
	return put_symbol_after(writer, "", NULL, module, pc, call_site);
}
