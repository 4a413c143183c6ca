// SPDX-License-Identifier: MIT
/*
 * A name for the bug, which owes nothing to addresses, line numbers or inlining: a digest of the
 * innermost functions of the crashed task. docs/fleet.md has the rules.
 */
#include <inttypes.h>

#include "clues.h"
#include "places.h"
#include "resolve.h"

#define FUNCTIONS     5 /* that count */
#define HANDLER_DEPTH 3 /* a trap's stub and a handler that only panics are fewer than this */
#define LOOP_DEPTH    4 /* frames in which the loop of a hang is sought */
#define HEX_WORD_SIZE 8 /* a word of so many letters from a to f is a number */

#define WATCHDOG_WORDS \
	"watch_?dog|wdo?g|wdt|lock_?up|(?<![a-z])(?:nmi|hangs?|hung|stall(?:ed)?|stuck)(?![a-z])"
#define ASSERTION_WORDS "assert"

/* The frames that matter, and the names that they give. */
struct evidence {
	struct crash *crash;
	const struct crash_frame *first, *end;
	GPtrArray *names;
	bool has_function, has_main, is_hang;
};

static bool says(const char *text, const char *words, GRegex **regex)
{
	/* NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): they are flags */
	const GRegexCompileFlags flags = G_REGEX_CASELESS | G_REGEX_RAW;

	if (!*regex)
		*regex = g_regex_new(words, flags, 0, NULL);
	return text && g_regex_match(*regex, text, 0, NULL);
}

static bool speaks_of_watchdog(const char *text)
{
	static GRegex *regex;

	return says(text, WATCHDOG_WORDS, &regex);
}

static bool speaks_of_assertion(const char *text)
{
	static GRegex *regex;

	return says(text, ASSERTION_WORDS, &regex);
}

static void add_name(struct evidence *evidence, char *name)
{
	if (evidence->has_main || evidence->names->len == FUNCTIONS ||
	    g_ptr_array_find_with_equal_func(evidence->names, name, g_str_equal, NULL)) {
		g_free(name);
		return;
	}
	g_ptr_array_add(evidence->names, name);

	/* Start-up code differs from board to board, and is no part of a bug. */
	evidence->has_main = g_str_equal(name, "main") || g_str_equal(name, "kmain") ||
			     g_str_has_suffix(name, "_main");
}

/* A compiler's copies of a function end in .cold, .isra.0 and the like. */
static char *base_name(const char *function)
{
	return g_strndup(function, strcspn(function, ".["));
}

static void add_place(struct evidence *evidence, const struct code_place *place, unsigned skipped)
{
	evidence->has_function = true;
	for (unsigned n = skipped; n < place->locations->len; n++) {
		const char *function = g_array_index(place->locations, struct location, n).function;

		if (function)
			add_name(evidence, base_name(function));
	}
}

/* Code with no ELF file, such as a ROM, goes by its module alone: its caller says more. */
static void add_frame(struct evidence *evidence, const struct crash_frame *frame)
{
	const struct crash_module *module = frame->module;

	if (frame->place) {
		if (!g_array_index(frame->place->locations, struct location, 0).function)
			add_name(evidence,
				 g_strdup_printf("%" PRIx64,
						 link_address(evidence->crash, module, frame->pc)));
		add_place(evidence, frame->place,
			  frame == evidence->first ? evidence->crash->culprit_inlined : 0);
	} else if (frame->label) {
		add_name(evidence, g_strdup(frame->label));
		evidence->has_function = true;
	} else {
		add_name(evidence, g_strdup(module && module->name ? module->name : "?"));
	}
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool is_overflow(const struct crash *crash)
{
	return crash_task(crash, 0)->overflowed ||
	       (crash->message && strstr(crash->message, "stack overflow")) ||
	       (crash->cause && strstr(crash->cause, "stack overflow"));
}

/* Runaway recursion may hit the guard in any member of its cycle, or in whatever those call. */
static bool add_cycle(struct evidence *evidence)
{
	const struct crash_frame *first = evidence->first, *last = first, *start;
	bool is_in_cycle = is_overflow(evidence->crash);

	while (last < evidence->end && !last->hidden)
		last++;
	if (last == evidence->end || last - first + 1 < (ptrdiff_t)last->period)
		return false;
	start = last + 1 - last->period;
	for (const struct crash_frame *frame = start; frame <= last && first->place; frame++)
		is_in_cycle |= frame->place && frame->place->symbol == first->place->symbol;
	if (!is_in_cycle)
		return false;

	for (const struct crash_frame *frame = start; frame <= last; frame++)
		if (frame->place && frame->place->symbol)
			add_name(evidence, base_name(frame->place->symbol->name));
	g_ptr_array_sort(evidence->names, compare_names);
	return evidence->has_function = evidence->names->len;
}

static const struct crash_frame *next_interrupted(const struct evidence *evidence)
{
	const struct crash_frame *frame = evidence->first + 1;

	while (frame < evidence->end && !frame->interrupted)
		frame++;
	return frame;
}

/* Up to the next interrupt, since what that happened to interrupt is no part of the bug. */
static void add_functions(struct evidence *evidence)
{
	const struct crash_frame *first = evidence->first, *end = next_interrupted(evidence);

	for (const struct crash_frame *frame = first; frame < end; frame++) {
		/* One guess may follow a function. After a wild jump, guesses are all there is. */
		if (!frame->sure && frame > first + 1 && first->place)
			break;
		add_frame(evidence, frame);
	}
}

/* Does the message, or a function up to the next interrupt, have the word? */
static bool handler_says(const struct evidence *evidence, bool (*has_word)(const char *text))
{
	const struct crash_frame *end = next_interrupted(evidence);

	for (const struct crash_frame *frame = evidence->first; frame < end; frame++) {
		if (!frame->place)
			continue;
		for_each_in(struct location, at, frame->place->locations)
			if (has_word(at->function))
				return true;
	}
	return has_word(evidence->crash->message);
}

static bool is_shallow_handler(const struct evidence *evidence)
{
	const struct crash_frame *end = next_interrupted(evidence);
	unsigned depth = 0;

	for (const struct crash_frame *frame = evidence->first; frame < end; frame++)
		depth += frame->place ? frame->place->locations->len : 1;
	return depth < HANDLER_DEPTH;
}

/* A loop may be interrupted in any function that it calls, but one with no loop does not hang. */
static void move_to_loop(struct evidence *evidence)
{
	const struct crash_frame *first = evidence->first;
	const struct crash_frame *end = MIN(next_interrupted(evidence), first + LOOP_DEPTH);

	for (const struct crash_frame *frame = first; frame < end && frame->place && frame->sure;
	     frame++) {
		if (is_in_loop(evidence->crash, frame, &evidence->crash->culprit_inlined)) {
			evidence->first = frame;
			return;
		}
	}
}

static void add_nearest_call(struct evidence *evidence)
{
	struct crash *crash = evidence->crash;
	const struct code_place *place = nearest_call(crash);

	if (!place || !place->symbol_name)
		return;
	add_place(evidence, place, 0);
	crash->nearest_caller = crash_string(crash, place->symbol_name);
	crash_remark(crash->notes, "the nearest return address on the stack is in %s",
		     place->symbol_name);
}

static void digest_text(GChecksum *sum, const char *text)
{
	g_checksum_update(sum, (const uint8_t *)text, (gssize)strlen(text) + 1);
}

/* Without the words that are numbers or hold digits: addresses, counts and line numbers. */
static void digest_words(GChecksum *sum, const char *text)
{
	while (text && *text) {
		size_t size = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");

		if (size && strcspn(text, G_CSET_DIGITS) >= size &&
		    (size < HEX_WORD_SIZE || strspn(text, "abcdefABCDEF") < size))
			g_checksum_update(sum, (const uint8_t *)text, (gssize)size);
		text += size ? size : 1;
	}
}

/* With no function, only the same task or the same wild PC is evidence of the same bug. */
static void digest_frameless(GChecksum *sum, const struct evidence *evidence, const char *source)
{
	struct crash *crash = evidence->crash;
	const struct crash_frame *first = evidence->first < evidence->end ? evidence->first : NULL;
	const char *task = crashed_stack_name(crash);
	bool has_pc = first && !is_overflow(crash);
	bool has_title = crash->message || crash->cause;
	g_autofree char *pc = has_pc ? g_strdup_printf("%" PRIx64, first->pc) : NULL;
	g_autofree char *alone = NULL;

	digest_text(sum, task ? task : "");
	digest_text(sum, pc ? pc : "");
	if (has_title && (task || has_pc || is_overflow(crash)))
		return;
	crash_remark(crash->notes, "too little is known of this crash to group it with any other");
	alone = g_strdup_printf("%s:%u", source, crash->line);
	digest_text(sum, alone);
	if (crash->form == FORM_RECORD)
		g_checksum_update(sum, g_bytes_get_data(crash->bytes, NULL),
				  (gssize)g_bytes_get_size(crash->bytes));
}

static bool is_in_library(const struct crash_frame *frame)
{
	const struct symbol *symbol = frame->place ? frame->place->symbol : NULL;

	return symbol && g_str_has_prefix(symbol->name, "unspool_panic");
}

static void add_trace(struct evidence *evidence)
{
	const struct crash_frame *frames = evidence->first;

	/* A core is often taken once the panic path has halted. */
	for (const struct crash_frame *frame = frames; frame + 1 < evidence->end; frame++)
		if (evidence->crash->form == FORM_CORE && is_in_library(frame))
			evidence->first = frame + 1;

	/*
	 * A handler that panics may be reporting on the code that it interrupted, as a watchdog
	 * does, or on itself, as an assertion does. Only its words and its depth can tell which.
	 */
	if (evidence->first->interrupted) {
		evidence->is_hang = speaks_of_watchdog(evidence->crash->message);
	} else if (next_interrupted(evidence) < evidence->end) {
		evidence->is_hang = handler_says(evidence, speaks_of_watchdog);
		if (evidence->is_hang ||
		    (is_shallow_handler(evidence) && !handler_says(evidence, speaks_of_assertion)))
			evidence->first = next_interrupted(evidence);
	}
	if (evidence->is_hang)
		move_to_loop(evidence);
	evidence->crash->culprit = (unsigned)(evidence->first - frames);
	if (!add_cycle(evidence))
		add_functions(evidence);
}

void crash_fingerprint(struct crash *crash, const char *source)
{
	g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	GArray *frames = crash_task(crash, 0)->frames;
	struct evidence evidence = { .crash = crash, .names = names };
	bool is_plain_fault = false;

	if (frames->len) {
		evidence.first = array_data(frames);
		evidence.end = evidence.first + frames->len;
		add_trace(&evidence);
		is_plain_fault = evidence.first->interrupted && evidence.has_function &&
				 !crash->culprit && !evidence.is_hang;
	}
	if (!evidence.has_function && !is_overflow(crash))
		add_nearest_call(&evidence);

	for (unsigned n = 0; n < names->len; n++)
		digest_text(sum, names->pdata[n]);
	/* The words for a fault differ between architectures, and its functions say enough. */
	if (is_overflow(crash)) {
		digest_words(sum, "stack overflow");
	} else if (!is_plain_fault) {
		digest_words(sum, crash->message);
		digest_words(sum, crash->cause);
	}
	if (!evidence.has_function)
		digest_frameless(sum, &evidence, source);
	g_strlcpy(crash->fingerprint, g_checksum_get_string(sum), sizeof(crash->fingerprint));
}

static bool only_reports(const char *function)
{
	return speaks_of_assertion(function) || g_str_equal(function, "abort") ||
	       g_str_equal(function, "panic") || g_str_has_prefix(function, "unspool_");
}

struct location crash_culprit(const struct crash *crash, const char **caller)
{
	GArray *frames = crash_task(crash, 0)->frames;
	struct location culprit = { 0 };
	bool is_found = false;

	*caller = NULL;
	for (unsigned n = crash->culprit; n < frames->len; n++) {
		const struct crash_frame *frame = &g_array_index(frames, struct crash_frame, n);
		unsigned count = frame->place ? frame->place->locations->len : 1;

		for (unsigned i = n == crash->culprit ? crash->culprit_inlined : 0; i < count;
		     i++) {
			struct location at = { .function = frame->label };

			if (frame->place)
				at = g_array_index(frame->place->locations, struct location, i);
			if (!at.function)
				continue;
			if (is_found) {
				*caller = at.function;
				return culprit;
			}
			is_found = !only_reports(at.function);
			if (is_found || !culprit.function)
				culprit = at;
		}
	}
	return culprit;
}
