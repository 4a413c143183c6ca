// SPDX-License-Identifier: MIT
#include "input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../base/output.h"
#include "core.h"
#include "log.h"
#include "record.h"

#define IDLE_MILLISECONDS 300
#define BUFFER_SIZE	  65536
#define MAPPED_FROM	  (1 << 20) /* a process may have only so many mappings */

static bool starts_with(GBytes *bytes, const void *prefix, size_t size)
{
	return g_bytes_get_size(bytes) >= size &&
	       !memcmp(g_bytes_get_data(bytes, NULL), prefix, size);
}

/* Its memory may hold the record of an earlier crash too. */
static void read_core(GBytes *bytes, const struct input_options *options,
		      const struct crash_sink *sink)
{
	g_autoptr(GError) error = NULL;
	struct crash *crash = core_read(bytes, options->builds, options->force, &error);

	if (crash)
		sink->crash(sink->context, crash);
	else
		sink_problem(sink, 0, "%s", error->message);
	records_scan(bytes, sink);
}

void input_read_bytes(GBytes *bytes, const struct input_options *options,
		      const struct crash_sink *sink)
{
	struct log *log;

	if (starts_with(bytes, ELFMAG, SELFMAG)) {
		read_core(bytes, options, sink);
	} else if (starts_with(bytes, "\x1f\x8b", 2) || starts_with(bytes, "PK\3\4", 4)) {
		sink_problem(sink, 0, "it is compressed; unpack it first");
	} else if (!records_scan(bytes, sink)) {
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

static ssize_t read_some(int fd, uint8_t *buffer, struct log *log)
{
	struct pollfd input = { .fd = fd, .events = POLLIN };
	ssize_t size;

	if (log) {
		fflush(stdout);
		if (!poll(&input, 1, IDLE_MILLISECONDS))
			log_idle(log);
		fflush(stdout);
	}
	do {
		size = read(fd, buffer, BUFFER_SIZE);
	} while (size < 0 && errno == EINTR);
	return size;
}

static bool is_binary(const uint8_t *start, size_t size)
{
	const uint32_t magic = RECORD_MAGIC;

	return memmem(start, size, &magic, sizeof(magic)) ||
	       (size >= SELFMAG && !memcmp(start, ELFMAG, SELFMAG));
}

static bool read_stream(int fd, const struct input_options *options, const struct crash_sink *sink)
{
	static uint8_t buffer[BUFFER_SIZE];
	g_autoptr(GBytes) bytes = NULL;
	ssize_t size = read_some(fd, buffer, NULL);
	GString *all;
	int error;

	if (options->live && size > 0 && !is_binary(buffer, (size_t)size)) {
		struct log *log = log_open(sink, echo_line);

		for (; size > 0 && !ferror(stdout); size = read_some(fd, buffer, log))
			log_feed(log, buffer, (size_t)size);
		error = errno;
		log_close(log);
		errno = error;
		return size >= 0;
	}
	for (all = g_string_new(NULL); size > 0; size = read_some(fd, buffer, NULL))
		g_string_append_len(all, (const char *)buffer, size);
	bytes = g_string_free_to_bytes(all);
	if (!size)
		input_read_bytes(bytes, options, sink);
	return !size;
}

static bool read_mapped(int fd, const struct input_options *options, const struct crash_sink *sink)
{
	g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, false, NULL);
	g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : NULL;

	if (bytes)
		input_read_bytes(bytes, options, sink);
	return bytes;
}

bool input_read(const char *path, const struct input_options *options,
		const struct crash_sink *sink, GError **error)
{
	bool is_stdin = g_str_equal(path, "-");
	int fd = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	struct stat file;
	bool done = fd >= 0 && !fstat(fd, &file);

	if (done && !options->live && S_ISREG(file.st_mode) && file.st_size >= MAPPED_FROM)
		done = read_mapped(fd, options, sink);
	else if (done)
		done = read_stream(fd, options, sink);
	if (!done)
		fail(error, "%s: %s", path, g_strerror(errno));
	if (fd >= 0 && !is_stdin)
		close(fd);
	return done;
}
