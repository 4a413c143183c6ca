// SPDX-License-Identifier: MIT
#include <unspool/panic.h>

extern const char first_stub[], first_stub_end[], second_stub[], second_stub_end[];
extern const char an_entry[], an_entry_end[];

static const struct unspool_stub stubs[] = {
	{ .range = UNSPOOL_RANGE(first_stub, first_stub_end) },
	{ .range = UNSPOOL_RANGE(second_stub, second_stub_end) },
};
static const struct unspool_range entries[] = { UNSPOOL_RANGE(an_entry, an_entry_end) };

const struct unspool_port unspool_port = {
	.space = { .stubs = stubs, .stub_count = 2, .entries = entries, .entry_count = 1 },
};
