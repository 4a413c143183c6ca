// SPDX-License-Identifier: MIT
#include "spill.h"

#include <errno.h>
#include <unistd.h>

#include <glib/gstdio.h>

#define MEMORY_SIZE (1 << 20)

/* An entry is this and its bytes. Offsets below the size of @memory are in that, and 0 is none. */
struct header {
	uint64_t next, size;
};

struct spill {
	GByteArray *memory;
	uint64_t size;
	char *path;
	int fd;
	GError *error;
};

struct spill *spill_new(void)
{
	struct spill *spill = g_new0(struct spill, 1);

	spill->memory = g_byte_array_set_size(g_byte_array_new(), 1);
	spill->size = spill->memory->len;
	spill->fd = -1;
	return spill;
}

bool spill_close(struct spill *spill, GError **error)
{
	bool is_sound = !spill->error ||
			fail(error, "cannot use a temporary file: %s", spill->error->message);

	if (spill->fd >= 0)
		g_close(spill->fd, NULL);
	if (spill->path)
		g_unlink(spill->path);
	g_clear_error(&spill->error);
	g_byte_array_unref(spill->memory);
	g_free(spill->path);
	g_free(spill);
	return is_sound;
}

static void open_file(struct spill *spill)
{
	spill->fd = g_file_open_tmp("unspool-XXXXXX", &spill->path, &spill->error);

	/* Where an open file can be removed, none is left behind by an interrupt. */
	if (spill->fd >= 0 && !g_unlink(spill->path))
		g_clear_pointer(&spill->path, g_free);
}

static bool transfer(struct spill *spill, uint64_t offset, void *bytes, size_t size, bool is_write)
{
	uint8_t *place;

	if (offset < spill->memory->len) {
		place = spill->memory->data + offset;
		memcpy(is_write ? place : bytes, is_write ? bytes : place, size);
		return true;
	}
	if (spill->fd < 0 || spill->error)
		return false;
	errno = ENOSPC; /* a short write sets none */
	if (lseek(spill->fd, (off_t)(offset - spill->memory->len), SEEK_SET) >= 0 &&
	    (is_write ? write(spill->fd, bytes, size) : read(spill->fd, bytes, size)) ==
		    (gssize)size)
		return true;
	return fail(&spill->error, "%s", g_strerror(errno));
}

void spill_append(struct spill *spill, struct spill_list *list, const void *bytes, size_t size)
{
	size_t total = sizeof(struct header) + size;
	g_autofree struct header *entry = g_malloc(total);
	uint64_t offset = spill->size;

	*entry = (struct header){ 0, size };
	memcpy(entry + 1, bytes, size);
	if (offset == spill->memory->len && offset + total <= MEMORY_SIZE)
		g_byte_array_set_size(spill->memory, (unsigned)(offset + total));
	else if (spill->fd < 0 && !spill->error)
		open_file(spill);
	spill->size += total;
	if (!transfer(spill, offset, entry, total, true))
		return;
	if (list->first)
		transfer(spill, list->last, &offset, sizeof(offset), true);
	else
		list->first = offset;
	list->last = offset;
}

void spill_append_text(struct spill *spill, struct spill_list *list, const char *text)
{
	spill_append(spill, list, text, strlen(text) + 1);
}

void *spill_take(struct spill *spill, struct spill_list *list, size_t *size)
{
	g_autofree void *bytes = NULL;
	struct header header = { 0 };

	if (!list->first || !transfer(spill, list->first, &header, sizeof(header), false))
		return NULL;
	bytes = g_malloc(header.size);
	if (!transfer(spill, list->first + sizeof(header), bytes, header.size, false))
		return NULL;
	list->first = header.next;
	if (size)
		*size = header.size;
	return g_steal_pointer(&bytes);
}
