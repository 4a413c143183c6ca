// SPDX-License-Identifier: MIT
/* Lets nm tell the size of a cursor on any target. */
#include <unspool/walk.h>

struct unspool_cursor cursor;
