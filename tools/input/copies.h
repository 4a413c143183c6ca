/* SPDX-License-Identifier: MIT */
/*
 * One crash may be printed as it happens, printed on the next boot, and then exported. This holds
 * the crashes of a log back for a while, and passes on only the last copy of each.
 */
#ifndef TOOLS_INPUT_COPIES_H
#define TOOLS_INPUT_COPIES_H

#include "../decode/crash.h"

struct copies *copies_new(const struct crash_sink *sink);

/* Takes the crash over. It began on @line of the log. With @preview, the sink sees it at once. */
void copies_add(struct copies *copies, struct crash *crash, unsigned line, bool preview);
void copies_close(struct copies *copies);

#endif
