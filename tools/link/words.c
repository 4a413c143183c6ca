// SPDX-License-Identifier: MIT
#include "words.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

union block {
	union block *next;
	max_align_t alignment;
};

static union block *blocks;

void *allocate(size_t size)
{
	union block *block = calloc(1, sizeof(*block) + size);

	if (!block) {
		say("out of memory");
		exit(2);
	}
	block->next = blocks;
	blocks = block;
	return block + 1;
}

void release(const void *memory)
{
	union block **link = &blocks, *block;

	while (*link + 1 != memory)
		link = &(*link)->next;
	block = *link;
	*link = block->next;
	free(block);
}

void release_all(void)
{
	while (blocks)
		release(blocks + 1);
}

char *printed(const char *format, ...)
{
	va_list arguments;
	size_t size;
	char *text;

	va_start(arguments, format);
	size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
	va_end(arguments);
	text = allocate(size);
	va_start(arguments, format);
	vsnprintf(text, size, format, arguments);
	va_end(arguments);
	return text;
}

bool starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

bool is_equal(const char *a, const char *b)
{
	return !strcmp(a, b);
}

const char *base_name(const char *path)
{
	const char *name = path + strlen(path);

	while (name > path && !strchr("/\\:", name[-1]))
		name--;
	return name;
}

void words_add(struct words *words, const char *word)
{
	if (words->count + 1 >= words->room) {
		const char **old = words->at;

		words->room = 2 * words->room + 16;
		words->at = allocate(words->room * sizeof(*old));
		if (old)
			memcpy(words->at, old, words->count * sizeof(*old));
	}
	words->at[words->count++] = word;
}

void words_add_all(struct words *words, const char *const *list)
{
	while (list && *list)
		words_add(words, *list++);
}

struct words words_split(const char *text, const char *separators)
{
	struct words words = { 0 };

	for (char *word = strtok(printed("%s", text), separators); word;
	     word = strtok(NULL, separators))
		words_add(&words, word);
	return words;
}

char *words_join(const struct words *words)
{
	size_t size = 0;
	char *text;

	for (size_t i = 0; i < words->count; i++)
		size += strlen(words->at[i]);
	text = allocate(size + 1);
	for (size_t i = 0, at = 0; i < words->count; at += strlen(words->at[i++]))
		memcpy(text + at, words->at[i], strlen(words->at[i]) + 1);
	return text;
}

bool words_have(const struct words *words, const char *word)
{
	for (size_t i = 0; i < words->count; i++)
		if (is_equal(words->at[i], word))
			return true;
	return false;
}

char *read_whole(const char *path, size_t *size)
{
	FILE *file = fopen(path, "rb");
	char *bytes = NULL;
	long length;

	if (!file)
		return NULL;
	length = fseek(file, 0, SEEK_END) ? -1 : ftell(file);
	if (length >= 0 && !fseek(file, 0, SEEK_SET)) {
		bytes = allocate((size_t)length + 1);
		if (fread(bytes, 1, (size_t)length, file) != (size_t)length)
			bytes = NULL;
		if (size)
			*size = (size_t)length;
	}
	fclose(file);
	return bytes;
}

bool write_bytes(const char *path, const void *bytes, size_t size)
{
	FILE *file = fopen(path, "wb");
	bool written = file && fwrite(bytes, 1, size, file) == size;

	if (file && fclose(file))
		written = false;
	return written || say("cannot write %s: %s", path, strerror(errno));
}

bool write_whole(const char *path, const char *text)
{
	return write_bytes(path, text, strlen(text));
}

bool say(const char *format, ...)
{
	va_list arguments;

	fputs("unspool: ", stderr);
	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
	fputc('\n', stderr);
	return false;
}
