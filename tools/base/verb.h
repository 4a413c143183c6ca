/* SPDX-License-Identifier: MIT */
/* A verb of the command. main() parses its options, and prints its help and its error. */
#ifndef TOOLS_BASE_VERB_H
#define TOOLS_BASE_VERB_H

#include "error.h"

struct invocation {
	char **operands; /* ends in NULL */
	unsigned count;
	bool json; /* every verb takes --json */
};

struct verb {
	const char *name;
	const char *operands; /* as in a synopsis */
	const char *summary;  /* one line */
	const char *details;  /* follows the options in --help: examples, above all */
	const GOptionEntry *options;
	unsigned min_operands, max_operands;

	/* Returns the exit status. If it sets @error, main() prints that. */
	enum status (*run)(const struct invocation *invocation, GError **error);
};

extern const struct verb link_verb, pack_verb, check_verb, cfi_verb, decode_verb;

#endif
