// SPDX-License-Identifier: MIT
/*
 * A name for the bug, which owes nothing to addresses, line numbers or inlining: a digest of the
 * innermost functions of the crashed task. docs/fleet.md has the rules.
 */
#include <inttypes.h>

#include "machine.h"
#include "places.h"
#include "resolve.h"

#define FUNCTIONS     5	  /* that count */
#define HANDLER_DEPTH 3	  /* a trap's stub and a handler that only panics are fewer than this */
#define SCANNED_WORDS 256 /* of a stack that could not be walked */
#define HEX_WORD_SIZE 8	  /* a word of so many letters from a to f is a number */

#define WATCHDOG_WORDS \
	"watch_?dog|wdo?g|wdt|lock_?up|(?<![a-z])(?:nmi|hangs?|hung|stall(?:ed)?|stuck)(?![a-z])"
#define ASSERTION_WORDS "assert"

/* The frames that matter, and the names that they give. */
struct evidence {
	struct crash *crash;
	const struct crash_frame *first, *end;
	GPtrArray *names;
	bool has_function, has_main;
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

static void add_place(struct evidence *evidence, const struct code_place *place, uint64_t address)
{
	evidence->has_function = true;
	if (!g_array_index(place->locations, struct location, 0).function)
		add_name(evidence, g_strdup_printf("%" PRIx64, address));
	for_each_in(struct location, at, place->locations)
		if (at->function)
			add_name(evidence, base_name(at->function));
}

/* Code with no ELF file, such as a ROM, goes by its module alone: its caller says more. */
static void add_frame(struct evidence *evidence, const struct crash_frame *frame)
{
	const struct crash_module *module = frame->module;

	if (frame->place) {
		add_place(evidence, frame->place, link_address(evidence->crash, module, frame->pc));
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
	return crash->overflowed || (crash->message && strstr(crash->message, "stack overflow")) ||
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

/*
 * A handler that panics may be reporting on the code that it interrupted, as a watchdog does, or on
 * itself, as an assertion does. Only its words and its depth can tell which.
 */
static bool blames_interrupted(const struct evidence *evidence)
{
	const struct crash_frame *end = next_interrupted(evidence);
	const char *message = evidence->crash->message;
	bool is_watchdog = speaks_of_watchdog(message), is_assertion = speaks_of_assertion(message);
	unsigned depth = 0;

	if (evidence->first->interrupted || end == evidence->end)
		return false;
	for (const struct crash_frame *frame = evidence->first; frame < end; frame++) {
		depth += frame->place ? frame->place->locations->len : 1;
		if (!frame->place)
			continue;
		for_each_in(struct location, at, frame->place->locations) {
			is_watchdog |= speaks_of_watchdog(at->function);
			is_assertion |= speaks_of_assertion(at->function);
		}
	}
	return is_watchdog || (depth < HANDLER_DEPTH && !is_assertion);
}

static bool stack_pointer(const struct crash *crash, uint64_t *sp)
{
	return task_register(crash_task(crash, 0),
			     crash->target->dwarf_number(crash->target->sp_column), sp);
}

static bool add_if_return_address(struct evidence *evidence, uint64_t pc)
{
	struct crash *crash = evidence->crash;

	for_each_in(struct crash_module, module, crash->modules) {
		uint64_t address = link_address(crash, module, pc);
		const struct code_place *place;

		if (!module->build || !build_holds_code(module->build, address - 1) ||
		    !machine_of(crash->target)->follows_call(crash, module, pc))
			continue;
		place = build_place(module->build, address - 1);
		add_place(evidence, place, address);
		if (place->symbol) {
			g_autofree char *name = symbol_demangle(place->symbol->name, false);

			crash->nearest_caller = crash_string(crash, name);
			crash_remark(crash->notes,
				     "the nearest return address on the stack is in %s", name);
		}
		return true;
	}
	return false;
}

/* Above a smashed return address there is usually a sound one. Its low bit may name a mode. */
static void add_nearest_caller(struct evidence *evidence)
{
	const struct crash *crash = evidence->crash;
	uint64_t sp, word = 0;

	if (!stack_pointer(crash, &sp))
		return;
	for (uint64_t n = 0; n < SCANNED_WORDS; n++) {
		if (!crash_read(crash, sp + n * crash->address_size, &word, crash->address_size))
			continue;
		word &= ~crash->signature_mask;
		if (add_if_return_address(evidence, word) ||
		    (word & 1 && add_if_return_address(evidence, word - 1)))
			return;
	}
}

/* The stack that SP is in or, since it may have overflowed, the nearest above. */
static const char *stack_name(const struct crash *crash)
{
	const struct crash_stack *nearest = NULL;
	uint64_t sp;

	if (!stack_pointer(crash, &sp))
		return NULL;
	for_each_in(struct crash_stack, stack, crash->stacks)
		if (stack->end >= sp && (!nearest || stack->end < nearest->end))
			nearest = stack;
	return nearest ? nearest->name : NULL;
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
	const char *task = stack_name(crash);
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
	if (blames_interrupted(evidence))
		evidence->first = next_interrupted(evidence);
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
				 !crash->culprit && !speaks_of_watchdog(crash->message);
	}
	if (!evidence.has_function && !is_overflow(crash))
		add_nearest_caller(&evidence);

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

struct location crash_culprit(const struct crash *crash)
{
	GArray *frames = crash_task(crash, 0)->frames;
	struct location innermost = { 0 };

	for (unsigned n = crash->culprit; n < frames->len; n++) {
		const struct crash_frame *frame = &g_array_index(frames, struct crash_frame, n);

		if (frame->label)
			return (struct location){ .function = frame->label };
		if (!frame->place)
			continue;
		for_each_in(struct location, at, frame->place->locations) {
			if (at->function && !only_reports(at->function))
				return *at;
			innermost = innermost.function ? innermost : *at;
		}
	}
	return innermost;
}
