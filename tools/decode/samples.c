// SPDX-License-Identifier: MIT
/* Names, lines and inlined calls for traces that are only addresses. */
#include "samples.h"

#include <inttypes.h>
#include <stdio.h>

#include "../base/output.h"
#include "crash.h"
#include "places.h"

static struct build *find_by_id(struct builds *builds, const char *hex)
{
	uint8_t id[IMAGE_ID_MAX];
	size_t size = 0;

	for (; hex[0] && hex[1] && size < sizeof(id); hex += 2)
		id[size++] =
			(uint8_t)(g_ascii_xdigit_value(hex[0]) << 4 | g_ascii_xdigit_value(hex[1]));
	return builds_find(builds, id, size);
}

/* Only a module that is alone, and does not say what it is, takes the one ELF file on trust. */
static bool match_modules(struct samples *samples, struct builds *builds, bool force,
			  GError **error)
{
	g_autofree char *given = builds_describe(builds);
	struct sample_module *first;
	bool matched = false;

	if (!samples->modules->len)
		g_array_append_vals(samples->modules, &(struct sample_module){ 0 }, 1);
	for_each_in(struct sample_module, module, samples->modules) {
		module->build = module->id ? find_by_id(builds, module->id) : NULL;
		if (!module->build && (force || !module->id) && samples->modules->len == 1)
			module->build = builds_sole(builds);
		if (module->build && !build_open(module->build))
			return fail(error, "%s", module->build->error->message);
		matched |= !!module->build;
	}
	first = &g_array_index(samples->modules, struct sample_module, 0);
	if (!matched && !first->id)
		return fail(error, "the addresses have no build ID, so give their ELF file alone");
	return matched || fail(error, "build ID does not match: the traces are of build %s, but %s",
			       first->id, given);
}

static uint64_t pc_of(const struct sample *sample, unsigned n)
{
	return g_array_index(sample->pcs, uint64_t, n);
}

/* Innermost first, and NULL if no ELF file has the code. A return address follows its call. */
static GArray *locate(const struct samples *samples, const struct sample *sample, unsigned n)
{
	uint64_t site = pc_of(sample, n) - (n || !samples->interrupted);

	for_each_in(struct sample_module, module, samples->modules) {
		uint64_t address = site - module->bias;

		if (!module->build)
			continue;
		if (module->build->image->target->address_size == 4)
			address = (uint32_t)address;
		if (build_holds_code(module->build, address))
			return build_place(module->build, address)->locations;
	}
	return NULL;
}

static void print_location(const struct location *at, bool inlined)
{
	g_autofree char *function = printable(at->function ? at->function : "?");
	g_autofree char *file = at->file ? printable(at->file) : NULL;

	print_styled(STYLE_NAME, "%s", function);
	if (file)
		printf(" at %s", file);
	if (at->line)
		printf(":%u", at->line);
	puts(inlined ? " (inlined)" : "");
}

static void print_sample(const struct samples *samples, const struct sample *sample)
{
	if (sample->handle)
		print_styled(STYLE_HEADING, "trace %" PRIu64 " x %" PRIu64 "\n", sample->handle,
			     sample->count);
	for (unsigned n = 0; n < sample->pcs->len; n++) {
		GArray *locations = locate(samples, sample, n);
		int indent = printf("  #%-3u  %08" PRIx64 "  ", n, pc_of(sample, n));

		if (!locations)
			puts("?");
		for (unsigned k = 0; locations && k < locations->len; k++) {
			printf("%*s", k ? indent : 0, "");
			print_location(&g_array_index(locations, struct location, k),
				       k + 1 < locations->len);
		}
	}
}

static json_t *sample_json(const struct samples *samples, const struct sample *sample)
{
	json_t *frames = json_array();

	for (unsigned n = 0; n < sample->pcs->len; n++) {
		GArray *locations = locate(samples, sample, n);
		json_t *list = json_array();

		for (unsigned k = 0; locations && k < locations->len; k++) {
			const struct location *at = &g_array_index(locations, struct location, k);

			json_array_append_new(list, json_pack("{so so sI}", "function",
							      json_text(at->function), "file",
							      json_text(at->file), "line",
							      (json_int_t)at->line));
		}
		json_array_append_new(frames,
				      json_pack("{so so}", "pc", json_address(pc_of(sample, n)),
						"locations", list));
	}
	return json_pack("{sI sI so}", "handle", (json_int_t)sample->handle, "count",
			 (json_int_t)sample->count, "frames", frames);
}

/* A semicolon in a name, as in Rust's array types, would start another frame. */
static void fold_frame(GString *stack, const char *function, uint64_t pc)
{
	g_autofree char *name = function ? printable(function) : g_strdup_printf("0x%" PRIx64, pc);

	g_string_append_printf(stack, "%s%s", stack->len ? ";" : "", g_strdelimit(name, ";", ':'));
}

/* "main;parse;next_token", to free. */
static char *fold(const struct samples *samples, const struct sample *sample)
{
	GString *stack = g_string_new(sample->pcs->len ? "" : "[no frames]");

	for (unsigned n = sample->pcs->len; n--;) {
		GArray *locations = locate(samples, sample, n);

		if (!locations)
			fold_frame(stack, NULL, pc_of(sample, n));
		for (unsigned k = locations ? locations->len : 0; k--;)
			fold_frame(stack, g_array_index(locations, struct location, k).function,
				   pc_of(sample, n));
	}
	return g_string_free(stack, false);
}

static int compare_stacks(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
	return strcmp(a, b);
}

static gboolean print_stack(void *stack, void *count, void *unused G_GNUC_UNUSED)
{
	printf("%s %" PRIu64 "\n", (char *)stack, *(uint64_t *)count);
	return false;
}

/* Traces that differ only in their addresses make one line. */
static void print_folded(const struct samples *samples)
{
	g_autoptr(GTree) counts = g_tree_new_full(compare_stacks, NULL, g_free, g_free);

	for_each_in(struct sample, sample, samples->traces) {
		char *stack = fold(samples, sample);
		const uint64_t *before = g_tree_lookup(counts, stack);
		uint64_t count = sample->count + (before ? *before : 0);

		g_tree_insert(counts, stack, g_memdup2(&count, sizeof(count)));
	}
	g_tree_foreach(counts, print_stack, NULL);
}

static int commonest_first(const void *a, const void *b)
{
	const struct sample *left = a, *right = b;

	return (left->count < right->count) - (left->count > right->count);
}

static void print_samples(struct samples *samples, enum samples_format format)
{
	g_array_sort(samples->traces, commonest_first);
	if (format == SAMPLES_FOLDED) {
		print_folded(samples);
	} else if (format == SAMPLES_JSON) {
		json_t *traces = json_array();

		for_each_in(struct sample, sample, samples->traces)
			json_array_append_new(traces, sample_json(samples, sample));
		json_print(json_pack("{so}", "traces", traces));
	} else {
		for_each_in(struct sample, sample, samples->traces)
			print_sample(samples, sample);
	}
}

enum status samples_decode(const char *path, struct builds *builds, enum samples_format format,
			   bool force, GError **error)
{
	struct samples samples;

	if (samples_read(&samples, path, error) && match_modules(&samples, builds, force, error))
		print_samples(&samples, format);
	samples_clear(&samples);
	return samples.problems ? STATUS_FINDINGS : STATUS_OK;
}
