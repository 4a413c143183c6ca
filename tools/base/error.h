/* SPDX-License-Identifier: MIT */
/* Errors travel as GError up to main(), which prints each as one line. */
#ifndef TOOLS_BASE_ERROR_H
#define TOOLS_BASE_ERROR_H

#include <stdbool.h>

#include <glib.h>

/* Exit statuses. */
enum status {
	STATUS_OK,
	STATUS_FINDINGS, /* the command ran, and what it examined is faulty */
	STATUS_ERROR,	 /* bad usage or input */
	STATUS_NO_ROOM,	 /* pack --embed needs more reserved space */
};

/*
 * Sets @error, and returns false. The message has no capital, full stop or newline.
 * The brackets keep cmocka's macro of this name away.
 */
bool(fail)(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* One line on stderr, after "unspool: ", made printable. */
void complain(const char *format, ...) G_GNUC_PRINTF(1, 2);

#endif
