// SPDX-License-Identifier: MIT
/*
 * multiply ELF RECORD REPORT BUILD-ID RELEASES UPLOADS: makes many releases of one image by
 * changing its build ID, and uploads that go round them in turn. Every third is the printed report.
 * They go to the folders "releases" and "uploads".
 */
#include <stdint.h>
#include <stdlib.h>

#include <glib.h>

#include "../../core/record/format.h"

#define ID_SIZE 20

struct file {
	char *bytes;
	GPtrArray *ids; /* each place in them that holds the build ID */
	size_t size;
};

static struct file load(const char *path, const void *id, size_t id_size)
{
	struct file file = { .ids = g_ptr_array_new() };

	if (!g_file_get_contents(path, &file.bytes, &file.size, NULL))
		g_error("cannot read %s", path);
	for (size_t at = 0; at + id_size <= file.size; at++)
		if (!memcmp(file.bytes + at, id, id_size))
			g_ptr_array_add(file.ids, file.bytes + at);
	if (!file.ids->len)
		g_error("%s does not hold the build ID", path);
	return file;
}

static void save(const struct file *file, const char *stem, unsigned number)
{
	g_autofree char *path = g_strdup_printf("%s%u", stem, number);

	if (!g_file_set_contents_full(path, file->bytes, (gssize)file->size,
				      G_FILE_SET_CONTENTS_NONE, 0666, NULL))
		g_error("cannot write %s", path);
}

static void set_release(struct file *file, uint32_t release)
{
	uint32_t first_bytes = GUINT32_TO_BE(release);

	for (unsigned n = 0; n < file->ids->len; n++)
		memcpy(file->ids->pdata[n], &first_bytes, sizeof(first_bytes));
}

static void seal(struct file *record)
{
	struct record_header header;

	memcpy(&header, record->bytes, sizeof(header));
	header.crc =
		record_header_crc(record_crc(0, record->bytes + header.body, header.size), &header);
	memcpy(record->bytes, &header, sizeof(header));
}

int main(int argc, char **argv)
{
	static struct file elf, record, report;
	unsigned releases, uploads;
	uint8_t id[ID_SIZE];
	char digits[9];

	if (argc != 7 || strlen(argv[4]) != 2 * sizeof(id))
		return 2;
	for (size_t n = 0; n < sizeof(id); n++)
		id[n] = (uint8_t)(g_ascii_xdigit_value(argv[4][2 * n]) << 4 |
				  g_ascii_xdigit_value(argv[4][2 * n + 1]));
	elf = load(argv[1], id, sizeof(id));
	record = load(argv[2], id, sizeof(id));
	report = load(argv[3], argv[4], 2 * sizeof(id));
	releases = (unsigned)strtoul(argv[5], NULL, 10);
	uploads = (unsigned)strtoul(argv[6], NULL, 10);

	for (unsigned n = 0; n < releases; n++) {
		set_release(&elf, n);
		save(&elf, "releases/firmware-1.", n);
	}
	for (unsigned n = 0; n < uploads && releases; n++) {
		set_release(&record, n % releases);
		seal(&record);
		g_snprintf(digits, sizeof(digits), "%08x", n % releases);
		memcpy(report.ids->pdata[0], digits, strlen(digits));
		save(n % 3 ? &record : &report, "uploads/", n);
	}
	return 0;
}
