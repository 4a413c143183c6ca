/* SPDX-License-Identifier: MIT */
/* Crash records, as core.c includes them. */
#include "store.c"

#include "items.c"
#include "frames.c"
#include "memory.c"
#include "save.c"

#include "parse.c"
#include "print.c"
#include "export.c"
