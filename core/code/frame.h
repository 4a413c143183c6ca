/* SPDX-License-Identifier: MIT */
/* The two ways to learn a frame from a path: ahead to its return, and from its function's entry. */
#ifndef UNSPOOL_CODE_FRAME_H
#define UNSPOOL_CODE_FRAME_H

#include "path.h"

#define PATH_ATTEMPTS 8

/* Does a table say where its functions begin and end? */
#define HAS_BOUNDS(function) (!(HAS_EHABI || HAS_PACKED) || (function)->end)

/* Could @word be a return address, or an architecture's stand-in for one? */
INTERNAL bool could_return_to(const struct unspool_cursor *cursor, unspool_addr word);

/* arch_stub_words() for the cursor's PC, or -1 if there is no return address above those words. */
INTERNAL int stub_words(const struct unspool_cursor *cursor, bool described);

/* The word @n above SP if it could be a return address, or 0. */
INTERNAL unspool_addr return_address_at(const struct unspool_cursor *cursor, unsigned n);

/* Does it say no more than a compiler's would? Anything else was written by hand, with care. */
INTERNAL bool is_compilers_rule(const struct rule *rule);

/* Follows @path on to a return, or to a call, where a table is true and takes the frame down. */
INTERNAL enum path_end finish_frame(struct path *path, struct rule *scratch);

/* Tries a few paths from the cursor's PC, in @function, which may be empty, until one returns. */
INTERNAL enum path_end read_ahead(struct path *path, const struct unspool_range *function,
				  struct rule *scratch);

/* The rule at the start of a path that has returned. */
INTERNAL void rule_from_return(const struct path *path, enum unspool_source source,
			       struct rule *rule);

/* What the direct call that ends at @back, and links to @link, calls. Or 0. */
INTERNAL unspool_addr callee_before(struct path *path, unspool_addr back, unsigned link);

/* Looks for a path from @entry, unless that is 0, to the cursor's PC. It passes no call, and
 * may lose track of SP. */
INTERNAL bool reach_from(struct path *path, unspool_addr entry);

/* The same from what was called, if @link holds the return address of a direct call. */
INTERNAL bool reach_from_callee(struct path *path, unsigned link);

/* The rule at the end of such a path, for a function that was called through @link. */
INTERNAL void rule_from_entry(const struct path *path, unsigned link, struct rule *rule);

#endif
