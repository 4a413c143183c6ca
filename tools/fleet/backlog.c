// SPDX-License-Identifier: MIT
#include "backlog.h"

#include "../base/numbering.h"
#include "../decode/builds.h"
#include "../decode/record.h"

struct backlog {
	struct spill *spill;
	struct numbering builds; /* by the IDs of a crash's modules */
	GArray *lists;		 /* struct spill_list, for each of those */
	unsigned current;
	size_t size;
};

/* One description of a crash's fields serves both to store it and to load it. */
struct copying {
	struct crash *crash;
	GByteArray *stored;	/* when storing */
	const uint8_t *loading; /* otherwise */
};

static void copy_bytes(struct copying *io, void *field, size_t size)
{
	if (io->stored) {
		g_byte_array_append(io->stored, field, (unsigned)size);
	} else if (size) {
		memcpy(field, io->loading, size);
		io->loading += size;
	}
}

#define copy(io, field) copy_bytes(io, (void *)&(field), sizeof(field))

static void copy_text(struct copying *io, const char **text)
{
	size_t size = io->stored && *text ? strlen(*text) + 1 : 0;

	copy(io, size);
	if (io->stored) {
		copy_bytes(io, (void *)*text, size);
	} else {
		*text = size ? crash_string(io->crash, (const char *)io->loading) : NULL;
		io->loading += size;
	}
}

/* The pointers in its elements are left for the caller to mend. */
static void copy_array(struct copying *io, GArray *array)
{
	unsigned count = array->len;

	copy(io, count);
	g_array_set_size(array, count);
	copy_bytes(io, array->data, (size_t)count * g_array_get_element_size(array));
}

static void copy_task(struct copying *io, struct crash_task *task)
{
	copy_text(io, &task->name);
	copy_text(io, &task->end);
	copy(io, task->where);
	copy(io, task->has_where);
	copy(io, task->start_unknown);
	copy_array(io, task->frames);
	for_each_in(struct crash_frame, frame, task->frames)
		copy_text(io, &frame->stack);
}

static void copy_report(struct copying *io)
{
	struct crash *crash = io->crash;
	unsigned tasks = crash->tasks->len;

	copy_text(io, &crash->kind);
	copy_text(io, &crash->message);
	copy(io, crash->address_size);
	copy(io, crash->cpu);
	copy(io, crash->later_crashes);
	copy(io, crash->maybe_more);
	copy_array(io, crash->printed_registers);
	copy_array(io, crash->modules);
	for_each_in(struct crash_module, module, crash->modules)
		copy_text(io, &module->name);
	copy(io, tasks);
	for (unsigned n = 0; n < tasks; n++)
		copy_task(io, io->stored ? crash_task(crash, n) : crash_add_task(crash, NULL));
}

/* A record is simply read again. */
static void copy_record(struct copying *io)
{
	size_t size = io->stored ? g_bytes_get_size(io->crash->bytes) : 0;
	size_t intact = io->stored ? io->crash->intact : 0;
	g_autoptr(GBytes) bytes = NULL;

	copy(io, size);
	copy(io, intact);
	if (io->stored) {
		copy_bytes(io, (void *)g_bytes_get_data(io->crash->bytes, NULL), size);
		return;
	}
	bytes = g_bytes_new(io->loading, size);
	io->loading += size;
	io->crash = record_read(bytes, intact, NULL);
	g_ptr_array_set_size(io->crash->faults, 0);
}

static void copy_crash(struct copying *io, const char **source)
{
	enum crash_form form = io->stored ? io->crash->form : FORM_REPORT;
	unsigned faults;

	copy(io, form);
	if (form == FORM_REPORT && !io->stored)
		io->crash = crash_new(form);
	if (form == FORM_REPORT)
		copy_report(io);
	else
		copy_record(io);
	copy(io, io->crash->line);
	copy_text(io, source);

	faults = io->crash->faults->len;
	copy(io, faults);
	for (unsigned n = 0; n < faults; n++) {
		const char *fault = io->stored ? io->crash->faults->pdata[n] : NULL;

		copy_text(io, &fault);
		if (!io->stored)
			crash_remark(io->crash->faults, "%s", fault);
	}
}

struct backlog *backlog_new(struct spill *spill)
{
	struct backlog *backlog = g_new0(struct backlog, 1);

	backlog->spill = spill;
	backlog->lists = array_of(struct spill_list);
	return backlog;
}

void backlog_free(struct backlog *backlog)
{
	numbering_clear(&backlog->builds);
	g_array_unref(backlog->lists);
	g_free(backlog);
}

static unsigned number_builds(struct backlog *backlog, const struct crash *crash)
{
	g_autoptr(GString) ids = g_string_new(NULL);

	for_each_in(struct crash_module, module, crash->modules)
		g_string_append_len(ids, (const char *)module->id, (gssize)module->id_size);
	return number_of(&backlog->builds, ids->str, ids->len + 1);
}

bool backlog_defer(struct backlog *backlog, const struct crash *crash, const char *source)
{
	unsigned number = crash->form == FORM_CORE ? 0 : number_builds(backlog, crash);
	g_autoptr(GByteArray) stored = NULL;

	/* The builds that come first can stay open. */
	if (number < BUILDS_KEPT_OPEN / 2)
		return false;
	stored = g_byte_array_new();
	copy_crash(&(struct copying){ (struct crash *)crash, stored, NULL }, &source);
	if (number >= backlog->lists->len)
		g_array_set_size(backlog->lists, number + 1);
	spill_append(backlog->spill, &g_array_index(backlog->lists, struct spill_list, number),
		     stored->data, stored->len);
	backlog->size++;
	return true;
}

size_t backlog_size(const struct backlog *backlog)
{
	return backlog->size;
}

struct crash *backlog_take(struct backlog *backlog, char **source)
{
	for (; backlog->current < backlog->lists->len; backlog->current++) {
		g_autofree uint8_t *stored = spill_take(
			backlog->spill,
			&g_array_index(backlog->lists, struct spill_list, backlog->current), NULL);
		struct copying io = { .loading = stored };
		const char *name = NULL;

		if (!stored)
			continue;
		copy_crash(&io, &name);
		*source = g_strdup(name);
		return io.crash;
	}
	return NULL;
}
