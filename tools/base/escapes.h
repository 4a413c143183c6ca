/* SPDX-License-Identifier: MIT */
/* Undoes what terminals, loggers and bad cables do to the characters of a line. */
#ifndef TOOLS_BASE_ESCAPES_H
#define TOOLS_BASE_ESCAPES_H

#include <stdbool.h>

#include <glib.h>

/* Removes colour codes and the other control sequences of ECMA-48. */
void strip_sequences(GString *line);

/* Replaces the escapes of JSON and of syslog daemons. The result may be several lines. */
void undo_escapes(GString *line);

/* Leaves printable ASCII, letters of other scripts, and newlines. Other spaces become plain. */
void strip_noise(GString *line);

#endif
