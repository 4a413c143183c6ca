/* SPDX-License-Identifier: MIT */
/* The parts of the page that --html writes. */
#ifndef TOOLS_FLEET_PAGE_H
#define TOOLS_FLEET_PAGE_H

#include "../decode/crash.h"

/*
 * Appends @markup, with each '$' replaced by the next argument, a string that is escaped or NULL,
 * and each '%' by the next, an unsigned number. Nothing else adds a target's text to the page.
 */
void page_add(GString *page, const char *markup, ...);

/* page-trace.c: what the device was doing, and each task's frames with their source. */
void page_add_crash(GString *page, const struct crash *crash, char *const *roots);

#endif
