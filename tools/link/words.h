/* SPDX-License-Identifier: MIT */
/*
 * Strings, lists of them and whole files, with the C library alone. Memory need not be released
 * before release_all(). If there is no more, the process ends.
 */
#ifndef TOOLS_LINK_WORDS_H
#define TOOLS_LINK_WORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* For MinGW, "printf" would mean Microsoft's, which lacks %zu. The command uses MinGW's own. */
#if defined(__MINGW32__) && !defined(__clang__)
#define LIKE_PRINTF __attribute__((__format__(__gnu_printf__, 1, 2)))
#else
#define LIKE_PRINTF __attribute__((__format__(__printf__, 1, 2)))
#endif

/* Zeroed, it is empty. Otherwise a NULL follows the last. */
struct words {
	const char **at;
	size_t count, room;
};

void *allocate(size_t size); /* zeroed */
void release(const void *memory);
void release_all(void);

char *printed(const char *format, ...) LIKE_PRINTF;
bool starts_with(const char *text, const char *prefix);
bool is_equal(const char *a, const char *b);
const char *base_name(const char *path); /* what follows its last slash, backslash or colon */

void words_add(struct words *words, const char *word);
void words_add_all(struct words *words, const char *const *list); /* up to a NULL */
#define WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* The pieces of @text between any of the @separators, less the empty ones. */
struct words words_split(const char *text, const char *separators);
char *words_join(const struct words *words);
bool words_have(const struct words *words, const char *word);

/* A zero byte follows the contents. NULL if the file cannot be read. @size may be NULL. */
char *read_whole(const char *path, size_t *size);
bool write_bytes(const char *path, const void *bytes, size_t size);
bool write_whole(const char *path, const char *text);

/* Prints one line on stderr, after "unspool: ". Returns false. */
bool say(const char *format, ...) LIKE_PRINTF;

#endif
