/* SPDX-License-Identifier: MIT */
/*
 * Only a few ELF files are open at once, and each costs an analysis to open. With many releases,
 * crashes are therefore set aside as they are read, and taken up again one release at a time.
 */
#ifndef TOOLS_FLEET_BACKLOG_H
#define TOOLS_FLEET_BACKLOG_H

#include "../decode/crash.h"
#include "spill.h"

struct backlog *backlog_new(struct spill *spill);
void backlog_free(struct backlog *backlog);

/* True if it has stored a copy of @crash, which is not yet resolved. */
bool backlog_defer(struct backlog *backlog, const struct crash *crash, const char *source);

size_t backlog_size(const struct backlog *backlog);

/* The next crash and, to free, its source. NULL after the last. */
struct crash *backlog_take(struct backlog *backlog, char **source);

#endif
