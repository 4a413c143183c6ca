// SPDX-License-Identifier: MIT
/*
 * A name for the bug, which owes nothing to addresses, line numbers or inlining: a digest of the
 * innermost functions of the crashed task. docs/records.md has the rules.
 */
#include <inttypes.h>

#include "places.h"
#include "resolve.h"

#define FUNCTIONS     5 /* that count */
#define HANDLER_DEPTH 3 /* a trap's stub and a handler that only panics are fewer than this */

static void add_name(GPtrArray *names, char *name)
{
	if (names->len < FUNCTIONS &&
	    !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
		g_ptr_array_add(names, name);
	else
		g_free(name);
}

static void add_frame(GPtrArray *names, const struct crash *crash, const struct crash_frame *frame)
{
	const struct crash_module *module = frame->module;

	if (frame->label || !module) {
		add_name(names, g_strdup(frame->label ? frame->label : "?"));
	} else if (!frame->place ||
		   !g_array_index(frame->place->locations, struct location, 0).function) {
		add_name(names,
			 g_strdup_printf("%" PRIx64, link_address(crash, module, frame->pc)));
	} else {
		/* A compiler's copies of a function end in .cold, .isra.0 and the like. */
		for_each_in(struct location, at, frame->place->locations)
			if (at->function)
				add_name(names,
					 g_strndup(at->function, strcspn(at->function, ".[")));
	}
}

static bool is_in_library(const struct crash_frame *frame)
{
	const struct symbol *symbol = frame->place ? frame->place->symbol : NULL;

	return symbol && g_str_has_prefix(symbol->name, "unspool_panic");
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Runaway recursion may hit the guard in any member of its cycle. */
static bool add_cycle(GPtrArray *names, const struct crash_frame *first,
		      const struct crash_frame *end)
{
	const struct crash_frame *last = first;
	bool holds_first = false;

	while (last < end && !last->hidden)
		last++;
	if (last == end || !first->place || last - first + 1 < (ptrdiff_t)last->period)
		return false;
	for (const struct crash_frame *frame = last + 1 - last->period; frame <= last; frame++)
		holds_first |= frame->place && frame->place->symbol == first->place->symbol;
	if (!holds_first)
		return false;

	for (const struct crash_frame *frame = last + 1 - last->period; frame <= last; frame++)
		if (frame->place && frame->place->symbol)
			g_ptr_array_add(names, g_strndup(frame->place->symbol->name,
							 strcspn(frame->place->symbol->name, ".")));
	g_ptr_array_sort(names, compare_names);
	return true;
}

static void add_functions(GPtrArray *names, const struct crash *crash,
			  const struct crash_frame *first, const struct crash_frame *end)
{
	/* What an interrupt happened to interrupt is no part of a bug in its handler. */
	for (const struct crash_frame *frame = first; frame < end; frame++) {
		if (frame > first && frame->interrupted) {
			if (first->interrupted || names->len >= HANDLER_DEPTH)
				break;
			first = frame;
		}
		/* After a wild jump, a guess is all that there is. */
		if (!frame->sure && frame > first + 1 && first->module)
			break;
		add_frame(names, crash, frame);
	}
}

/* Without the words that hold digits: addresses, counts and line numbers. */
static void digest_message(GChecksum *sum, const char *message)
{
	while (*message) {
		size_t size = strspn(message, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");

		if (size && strcspn(message, G_CSET_DIGITS) >= size)
			g_checksum_update(sum, (const uint8_t *)message, (gssize)size);
		message += size ? size : 1;
	}
}

void crash_fingerprint(struct crash *crash)
{
	g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	GArray *frames = crash_task(crash, 0)->frames;
	const struct crash_frame *first = (const void *)frames->data;

	/* A core is often taken once the panic path has halted. */
	for_each_in(struct crash_frame, frame, frames)
		if (crash->form == FORM_CORE && is_in_library(frame) && frame != last_frame(frames))
			first = frame + 1;
	if (frames->len && !add_cycle(names, first, last_frame(frames) + 1))
		add_functions(names, crash, first, last_frame(frames) + 1);

	for (unsigned n = 0; n < names->len; n++)
		g_checksum_update(sum, names->pdata[n], (gssize)strlen(names->pdata[n]) + 1);
	if (crash->message && (!frames->len || !first->interrupted))
		digest_message(sum, crash->message);
	g_strlcpy(crash->fingerprint, g_checksum_get_string(sum), sizeof(crash->fingerprint));
}
