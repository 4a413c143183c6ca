// SPDX-License-Identifier: MIT
#include "stream.h"

#include <errno.h>
#include <stdint.h>
#include <unistd.h>

#define ZLIB_CONST
#include <zlib.h>

#define IDLE_MICROSECONDS 300000
#define GZIP_WINDOW_BITS  (MAX_WBITS + 16) /* as inflateInit2() is told to expect gzip */

struct file_stream {
	struct stream stream;
	int fd;
};

static GBytes *read_piece(int fd, GError **error)
{
	g_autofree uint8_t *buffer = g_malloc(STREAM_PIECE_SIZE);
	gssize size;

	do {
		size = read(fd, buffer, STREAM_PIECE_SIZE);
	} while (size < 0 && errno == EINTR);
	if (size < 0)
		fail(error, "%s", g_strerror(errno));
	return size > 0 ? g_bytes_new(buffer, (size_t)size) : NULL;
}

static GBytes *file_next(struct stream *stream, GError **error)
{
	return read_piece(((struct file_stream *)stream)->fd, error);
}

static void file_close(struct stream *stream)
{
	g_free(stream);
}

struct stream *stream_from_file(int fd)
{
	struct file_stream *file = g_new(struct file_stream, 1);

	*file = (struct file_stream){ { file_next, file_close }, fd };
	return &file->stream;
}

/* Only a second thread can wait for a pipe or a serial port with a time limit on every system. */
struct device_stream {
	struct stream stream;
	int fd;
	GThreadPool *reader;
	GAsyncQueue *done; /* gets the stream itself, once @piece and @error are set */
	GBytes *piece;
	GError *error;
	bool is_reading;
};

static void device_read(void *pointer, void *unused)
{
	struct device_stream *device = pointer;

	(void)unused;
	device->piece = read_piece(device->fd, &device->error);
	g_async_queue_push(device->done, device);
}

static GBytes *device_next(struct stream *stream, GError **error)
{
	struct device_stream *device = (struct device_stream *)stream;

	if (device->is_reading) {
		g_async_queue_pop(device->done);
	} else {
		device->is_reading = true;
		g_thread_pool_push(device->reader, device, NULL);
		if (!g_async_queue_timeout_pop(device->done, IDLE_MICROSECONDS))
			return g_bytes_new(NULL, 0);
	}
	device->is_reading = false;
	if (device->error)
		g_propagate_error(error, g_steal_pointer(&device->error));
	return g_steal_pointer(&device->piece);
}

static void device_close(struct stream *stream)
{
	struct device_stream *device = (struct device_stream *)stream;

	/* A read cannot be called off, so it keeps its memory until the process ends. */
	if (device->is_reading)
		return;
	g_thread_pool_free(device->reader, false, true);
	g_async_queue_unref(device->done);
	g_free(device);
}

struct stream *stream_from_device(int fd)
{
	struct device_stream *device = g_new0(struct device_stream, 1);

	device->stream = (struct stream){ device_next, device_close };
	device->fd = fd;
	device->reader = g_thread_pool_new(device_read, NULL, 1, true, NULL);
	device->done = g_async_queue_new();
	return &device->stream;
}

struct gzip_stream {
	struct stream stream;
	struct stream *rest;
	GBytes *input;
	z_stream zlib;
	int status; /* of the last inflate() */
};

static void gzip_take(struct gzip_stream *gzip, GBytes *input)
{
	g_bytes_unref(gzip->input);
	gzip->input = input;
	gzip->zlib.next_in = g_bytes_get_data(input, NULL);
	gzip->zlib.avail_in = (unsigned)g_bytes_get_size(input);
}

static GBytes *gzip_next(struct stream *stream, GError **error)
{
	struct gzip_stream *gzip = (struct gzip_stream *)stream;
	g_autofree uint8_t *buffer = g_malloc(STREAM_PIECE_SIZE);
	z_stream *zlib = &gzip->zlib;

	zlib->next_out = buffer;
	zlib->avail_out = STREAM_PIECE_SIZE;
	while (zlib->avail_out == STREAM_PIECE_SIZE) {
		bool is_starved = gzip->status == Z_BUF_ERROR || gzip->status == Z_STREAM_END;
		g_autoptr(GError) failure = NULL;
		GBytes *input;

		if (gzip->status != Z_OK && !is_starved) {
			fail(error, "the gzip data is damaged");
			return NULL;
		}
		if (is_starved && !zlib->avail_in) {
			input = gzip->rest->next(gzip->rest, &failure);
			if (failure)
				g_propagate_error(error, g_steal_pointer(&failure));
			else if (!input && gzip->status != Z_STREAM_END)
				fail(error, "the gzip data is cut off");
			if (!input)
				return NULL;
			gzip_take(gzip, input);
			if (!zlib->avail_in)
				continue;
		}
		/* Files that were joined with cat are one file to gunzip too. */
		if (gzip->status == Z_STREAM_END)
			inflateReset(zlib);
		gzip->status = inflate(zlib, Z_NO_FLUSH);
	}
	return g_bytes_new(buffer, STREAM_PIECE_SIZE - zlib->avail_out);
}

static void gzip_close(struct stream *stream)
{
	struct gzip_stream *gzip = (struct gzip_stream *)stream;

	inflateEnd(&gzip->zlib);
	g_bytes_unref(gzip->input);
	g_free(gzip);
}

struct stream *stream_from_gzip(GBytes *head, struct stream *rest)
{
	struct gzip_stream *gzip = g_new0(struct gzip_stream, 1);

	gzip->stream = (struct stream){ gzip_next, gzip_close };
	gzip->rest = rest;
	gzip_take(gzip, g_bytes_ref(head));
	gzip->status = inflateInit2(&gzip->zlib, GZIP_WINDOW_BITS);
	return &gzip->stream;
}
