/* SPDX-License-Identifier: MIT */
/* The bytes of an input, a piece at a time. */
#ifndef TOOLS_INPUT_STREAM_H
#define TOOLS_INPUT_STREAM_H

#include "../base/error.h"

#define STREAM_PIECE_SIZE 65536

struct stream {
	/*
	 * The next piece, to unref, or NULL at the end or on an error. An empty piece means that
	 * nothing has come for a while.
	 */
	GBytes *(*next)(struct stream *stream, GError **error);
	void (*close)(struct stream *stream);
};

/* Neither of these closes @fd. Only the second gives empty pieces. */
struct stream *stream_from_file(int fd);
struct stream *stream_from_device(int fd);

/* Inflates a gzip file: @head, and then what @rest gives. */
struct stream *stream_from_gzip(GBytes *head, struct stream *rest);

#endif
