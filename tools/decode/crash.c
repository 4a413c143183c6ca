// SPDX-License-Identifier: MIT
#include "crash.h"

#define MAX_REMARKS 64

void sink_problem(const struct crash_sink *sink, unsigned line, const char *format, ...)
{
	g_autofree char *message = NULL;
	va_list arguments;

	va_start(arguments, format);
	message = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	sink->problem(sink->context, line, message);
}

static void task_free(void *pointer)
{
	struct crash_task *task = pointer;

	g_array_unref(task->registers);
	g_array_unref(task->frames);
	g_free(task);
}

struct crash *crash_new(enum crash_form form)
{
	struct crash *crash = g_new0(struct crash, 1);

	crash->form = form;
	crash->cpu = -1;
	crash->context.keys = array_of(struct crash_key);
	crash->context.regions = array_of(struct crash_region);
	crash->modules = array_of(struct crash_module);
	crash->tasks = g_ptr_array_new_with_free_func(task_free);
	crash->printed_registers = array_of(struct printed_register);
	crash->memory = array_of(struct crash_memory);
	crash->stacks = array_of(struct crash_stack);
	crash->entries = array_of(struct range);
	crash->sentinels = array_of(uint64_t);
	crash->notes = g_ptr_array_new_with_free_func(g_free);
	crash->faults = g_ptr_array_new_with_free_func(g_free);
	crash->strings = g_string_chunk_new(256);
	return crash;
}

void crash_free(struct crash *crash)
{
	if (!crash)
		return;
	if (crash->context.log)
		g_string_free(crash->context.log, true);
	g_array_unref(crash->context.keys);
	g_array_unref(crash->context.regions);
	g_array_unref(crash->modules);
	g_ptr_array_unref(crash->tasks);
	g_array_unref(crash->printed_registers);
	g_array_unref(crash->memory);
	g_array_unref(crash->stacks);
	g_array_unref(crash->entries);
	g_array_unref(crash->sentinels);
	g_ptr_array_unref(crash->notes);
	g_ptr_array_unref(crash->faults);
	g_string_chunk_free(crash->strings);
	g_bytes_unref(crash->bytes);
	g_free(crash);
}

void crash_add_module(struct crash *crash, const struct crash_module *module)
{
	for_each_in(struct crash_module, known, crash->modules)
		if (known->start == module->start && known->bias == module->bias &&
		    known->id_size == module->id_size &&
		    !memcmp(known->id, module->id, module->id_size))
			return;
	g_array_append_val(crash->modules, *module);
}

struct crash_task *crash_add_task(struct crash *crash, const char *name)
{
	struct crash_task *task = g_new0(struct crash_task, 1);

	task->name = crash_string(crash, name);
	task->registers = array_of(struct crash_register);
	task->frames = array_of(struct crash_frame);
	g_ptr_array_add(crash->tasks, task);
	return task;
}

const struct crash_module *crash_main_module(const struct crash *crash)
{
	const struct crash_module *best = NULL;
	int best_rank = -1;

	for_each_in(struct crash_module, module, crash->modules) {
		bool is_image = !module->name || g_str_equal(module->name, "image");
		int rank = module->build ? 1 + is_image + 2 * !module->by_address : 0;

		/* A report lists modules as its frames meet them, so there the image comes last. */
		if (rank > best_rank || (rank == best_rank && crash->form == FORM_REPORT)) {
			best = module;
			best_rank = rank;
		}
	}
	return best;
}

struct crash_frame *last_frame(GArray *frames)
{
	return frames->len ? &g_array_index(frames, struct crash_frame, frames->len - 1) : NULL;
}

const char *task_status(const struct crash_task *task)
{
	static const char *const starts[] = {
		" [running, ",	" [ready, ",	" [suspended, ", " [ended, ",
		" [sleeping, ", " [waits for ", " [may be lost", " [unknown",
	};

	for (const char *at = task->name; at && (at = strstr(at, " [")); at++)
		for (size_t n = 0; n < G_N_ELEMENTS(starts); n++)
			if (g_str_has_prefix(at, starts[n]))
				return at;
	return NULL;
}

bool task_has_trace(const struct crash_task *task)
{
	const char *status = task_status(task);

	return task->frames->len || task->end || !status ||
	       !(g_str_has_prefix(status, " [running") ||
		 g_str_has_prefix(status, " [may be lost"));
}

bool task_is_complete(const struct crash_task *task)
{
	return !g_strcmp0(task->end, "complete");
}

bool task_register(const struct crash_task *task, unsigned dwarf_number, uint64_t *value)
{
	for_each_in(struct crash_register, reg, task->registers) {
		if (reg->number == dwarf_number) {
			*value = reg->value;
			return true;
		}
	}
	return false;
}

uint64_t link_address(const struct crash *crash, const struct crash_module *module,
		      uint64_t address)
{
	address -= module->bias;
	return crash->address_size == 4 ? (uint32_t)address : address;
}

const char *crash_string(struct crash *crash, const char *text)
{
	return text ? g_string_chunk_insert(crash->strings, text) : NULL;
}

void crash_remark(GPtrArray *remarks, const char *format, ...)
{
	g_autofree char *remark = NULL;
	va_list arguments;

	va_start(arguments, format);
	remark = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	if (remarks->len < MAX_REMARKS &&
	    !g_ptr_array_find_with_equal_func(remarks, remark, g_str_equal, NULL))
		g_ptr_array_add(remarks, g_steal_pointer(&remark));
}

void crash_sort_memory(struct crash *crash)
{
	uint64_t covered = 0;
	unsigned kept = 0;

	ranges_sort(crash->memory);
	for_each_in(struct crash_memory, piece, crash->memory) {
		if (piece->end <= covered || piece->end <= piece->start)
			continue;
		if (piece->start < covered) {
			piece->bytes += covered - piece->start;
			piece->start = covered;
		}
		covered = piece->end;
		g_array_index(crash->memory, struct crash_memory, kept++) = *piece;
	}
	g_array_set_size(crash->memory, kept);
}

bool crash_read(const struct crash *crash, uint64_t address, void *to, size_t size)
{
	while (size) {
		const struct crash_memory *piece = ranges_find(crash->memory, address);
		size_t part;

		if (!piece)
			return false;
		part = MIN(size, piece->end - address);
		memcpy(to, piece->bytes + (address - piece->start), part);
		to = (uint8_t *)to + part;
		address += part;
		size -= part;
	}
	return true;
}
