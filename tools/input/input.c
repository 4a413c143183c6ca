// SPDX-License-Identifier: MIT
#include "input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>

#include <glib/gstdio.h>

#include "../base/output.h"
#include "../decode/core.h"
#include "log.h"
#include "scan.h"
#include "stream.h"

#ifndef O_BINARY
#define O_BINARY 0
#endif
#ifndef O_NOCTTY
#define O_NOCTTY 0
#endif

#define HEAD_SIZE	  512  /* enough to tell any kind of file */
#define MIN_DUMP_SIZE	  4096 /* a serial port never gives so much at once */
#define GZIP_MAGIC	  "\x1f\x8b\x08"
#define ELF_MAGIC	  "\177ELF"
#define STANDARD_INPUT_FD 0

/* Part of an archive may be stored plainly, so to scan one would find some crashes and not all. */
static const struct container {
	size_t offset;
	const char *magic, *name;
} containers[] = {
	{ 0, GZIP_MAGIC, "compressed twice with gzip" },
	{ 0,
	  "\xfd"
	  "7zXZ",
	  "compressed with xz" },
	{ 0, "\x28\xb5\x2f\xfd", "compressed with zstd" },
	{ 4, "1AY&SY", "compressed with bzip2" },
	{ 0, "\x04\x22\x4d\x18", "compressed with lz4" },
	{ 0, "LZIP\1", "compressed with lzip" },
	{ 0, "\x1f\x9d\x90", "compressed with compress" },
	{ 0, "PK\3\4", "a zip archive" },
	{ 0, "7z\xbc\xaf\x27\x1c", "a 7z archive" },
	{ 0, "Rar!\x1a\x07", "a RAR archive" },
	{ 0, "MSCF", "a cabinet archive" },
	{ 0, "!<arch>\n", "an ar archive" },
	{ 0, "07070", "a cpio archive" },
	{ 0, "\xc7\x71", "a cpio archive" },
	{ 257, "ustar", "a tar archive" },
};

static bool holds(GBytes *bytes, size_t offset, const char *magic)
{
	size_t size;
	const char *data = g_bytes_get_data(bytes, &size);

	return size >= offset + strlen(magic) && !memcmp(data + offset, magic, strlen(magic));
}

static bool refuse_container(GBytes *head, const struct crash_sink *sink)
{
	for (size_t n = 0; n < G_N_ELEMENTS(containers); n++) {
		if (holds(head, containers[n].offset, containers[n].magic)) {
			sink_problem(sink, 0, "it is %s; unpack it first", containers[n].name);
			return true;
		}
	}
	return false;
}

/* Its memory may hold the record of an earlier crash too. */
static void read_core(const struct input *input, GBytes *bytes, const struct crash_sink *sink)
{
	g_autoptr(GError) error = NULL;
	struct crash *crash = core_read(bytes, input->builds, input->force, &error);
	struct scanner *scanner = scanner_new(sink, NULL);

	if (crash)
		sink->crash(sink->context, crash);
	else
		sink_problem(sink, 0, "%s", error->message);
	scanner_feed(scanner, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
	scanner_flush(scanner);
	scanner_free(scanner);
}

void input_read_bytes(const struct input *input, GBytes *bytes, const struct crash_sink *sink)
{
	struct log *log;

	if (holds(bytes, 0, ELF_MAGIC)) {
		read_core(input, bytes, sink);
	} else if (!refuse_container(bytes, sink)) {
		log = log_open(sink, NULL);
		log_feed(log, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
		log_close(log);
	}
}

static void echo_line(const char *line)
{
	g_auto(GStrv) fields = g_strsplit(line, "\t", -1);

	for (char **field = fields; *field; field++) {
		g_autofree char *safe = printable(*field);

		printf("%s%s", field == fields ? "" : "\t", safe);
	}
	putchar('\n');
}

/* Nobody wants a dump of memory copied to their terminal. */
static bool is_dump(GBytes *head)
{
	size_t size, zeros = 0, odd = 0;
	const uint8_t *bytes = g_bytes_get_data(head, &size);

	for (size_t n = 0; n < size; n++) {
		if (starts_with_record_magic(bytes + n, size - n))
			return true;
		/* UTF-16 has zeros too, but no runs of them. */
		zeros = bytes[n] ? 0 : zeros + 1;
		odd += zeros > 2 || (bytes[n] && bytes[n] < ' ' && !strchr("\t\n\r\033", bytes[n]));
	}
	return size >= MIN_DUMP_SIZE && odd > size / 16;
}

/* Adds to @head until that has @wanted bytes. With @may_pause, a pause in the stream ends it too.
 */
static GBytes *gather(GBytes *head, struct stream *stream, size_t wanted, bool may_pause,
		      GError **error)
{
	GString *all = g_string_new(NULL);
	GBytes *piece = head ? g_bytes_ref(head) : stream->next(stream, error);

	while (piece) {
		size_t size = g_bytes_get_size(piece);

		if (size)
			g_string_append_len(all, g_bytes_get_data(piece, NULL), (gssize)size);
		g_bytes_unref(piece);
		if (all->len >= wanted || (may_pause && !size && all->len))
			break;
		piece = stream->next(stream, error);
	}
	return g_string_free_to_bytes(all);
}

static void read_log(struct input *input, GBytes *head, struct stream *stream,
		     const struct crash_sink *sink, GError **error)
{
	struct log *log = log_open(sink, input->live ? echo_line : NULL);
	GBytes *piece = g_bytes_ref(head);

	do {
		if (g_bytes_get_size(piece))
			log_feed(log, g_bytes_get_data(piece, NULL), g_bytes_get_size(piece));
		/* A head that is short of its size was ended by a pause. */
		if (input->live && g_bytes_get_size(piece) < (piece == head ? HEAD_SIZE : 1))
			log_idle(log);
		g_bytes_unref(piece);
	} while (!*error && (!input->live || !fflush(stdout)) &&
		 (piece = stream->next(stream, error)));
	log_close(log);
}

static void read_plain(struct input *input, GBytes *head, struct stream *stream,
		       const struct crash_sink *sink, GError **error)
{
	g_autoptr(GBytes) all = NULL;

	if (holds(head, 0, ELF_MAGIC) && !*error) {
		input->live = false;
		all = gather(head, stream, SIZE_MAX, false, error);
		read_core(input, all, sink);
	} else if (!refuse_container(head, sink)) {
		input->live &= !is_dump(head);
		read_log(input, head, stream, sink, error);
	}
}

static void read_gzip(struct input *input, GBytes *head, struct stream *rest,
		      const struct crash_sink *sink)
{
	struct stream *stream = stream_from_gzip(head, rest);
	g_autoptr(GError) error = NULL;
	g_autoptr(GBytes) inner = gather(NULL, stream, HEAD_SIZE, false, &error);

	input->live = false;
	read_plain(input, inner, stream, sink, &error);
	if (error)
		sink_problem(sink, 0, "%s", error->message);
	stream->close(stream);
}

/* A core may be larger than this machine's memory. */
static bool read_mapped(const struct input *input, const struct crash_sink *sink)
{
	g_autoptr(GMappedFile) file = g_file_test(input->path, G_FILE_TEST_IS_REGULAR)
					      ? g_mapped_file_new(input->path, false, NULL)
					      : NULL;
	g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : NULL;

	if (bytes)
		read_core(input, bytes, sink);
	return bytes;
}

bool input_read(struct input *input, const struct crash_sink *sink, GError **error)
{
	bool is_stdin = g_str_equal(input->path, "-");
	int fd = is_stdin ? STANDARD_INPUT_FD
			  : g_open(input->path, O_RDONLY | O_BINARY | O_NOCTTY, 0);
	g_autoptr(GError) failure = NULL;
	g_autoptr(GBytes) head = NULL;
	struct stream *stream;

	if (fd < 0)
		return fail(error, "%s", g_strerror(errno));
	stream = input->live ? stream_from_device(fd) : stream_from_file(fd);
	head = gather(NULL, stream, HEAD_SIZE, true, &failure);
	if (holds(head, 0, GZIP_MAGIC))
		read_gzip(input, head, stream, sink);
	else if (is_stdin || !holds(head, 0, ELF_MAGIC) || !read_mapped(input, sink))
		read_plain(input, head, stream, sink, &failure);
	stream->close(stream);
	if (!is_stdin)
		g_close(fd, NULL);
	return !failure || fail(error, "%s", failure->message);
}
