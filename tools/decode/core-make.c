// SPDX-License-Identifier: MIT
/* A core in which GDB finds a thread for each task, and the stack bytes. */
#include "../base/file.h"
#include "core.h"
#include "machine.h"
#include "prstatus.h"

#define NT_GDB_TDESC  0xff000000U
#define LINUX_SIGABRT 6
#define GDB_LINE_SIZE 64

static void put(GByteArray *to, uint64_t value, unsigned size)
{
	value = GUINT64_TO_LE(value);
	g_byte_array_append(to, (const uint8_t *)&value, size);
}

static void put_padded(GByteArray *to, const void *bytes, size_t size)
{
	g_byte_array_append(to, bytes, (unsigned)size);
	put(to, 0, -size & 3);
}

static void put_note(GByteArray *notes, const char *name, uint32_t type, const void *body,
		     size_t size)
{
	put(notes, strlen(name) + 1, 4);
	put(notes, size, 4);
	put(notes, type, 4);
	put_padded(notes, name, strlen(name) + 1);
	put_padded(notes, body, size);
}

static void put_thread(GByteArray *notes, const struct crash *crash, const struct crash_task *task,
		       uint32_t id)
{
	const struct target *target = crash->target;
	const struct host *host = target->host;
	struct prstatus_layout layout = prstatus_layout(target);
	g_autofree uint8_t *status = g_malloc0(layout.size);

	status[PRSTATUS_AT_SIGNAL] = id == 1 ? LINUX_SIGABRT : 0;
	memcpy(status + layout.at_pid, &id, sizeof(id));
	for (unsigned n = 0; n < layout.count; n++) {
		unsigned column = target->column(layout.numbers[n]);
		uint64_t value = 0;

		task_register(task, layout.numbers[n], &value);
		if (column == target->status_column)
			value |= host->running_status;
		/* GDB takes the first PC as interrupted, so it must lie within the call. */
		if (column == target->pc_column)
			value = (value & ~host->mode_bits) -
				(task->interrupted ? 0 : host->code_alignment);
		memcpy(status + layout.at_registers + n * crash->address_size, &value,
		       crash->address_size);
	}
	put_note(notes, "CORE", NT_PRSTATUS, status, layout.size);
}

/* A core has no place for a second SP, and not every entry stub has CFI. */
static void put_interrupted_thread(GByteArray *notes, const struct crash *crash, uint32_t id)
{
	g_autoptr(GArray) registers = array_of(struct crash_register);
	g_autoptr(GArray) frames = array_of(struct crash_frame);
	struct crash_task below = { .registers = registers, .frames = frames };

	machine_of(crash->target)->walk(crash, crash_task(crash, 0), &below);
	if (registers->len && !below.unsure)
		put_thread(notes, crash, &below, id);
}

static GByteArray *make_notes(const struct crash *crash)
{
	const char *description = crash->target->host->gdb_description;
	GByteArray *notes = g_byte_array_new();
	uint32_t id = 0;

	for_each_task(task, crash)
		if (task->registers->len)
			put_thread(notes, crash, task, ++id);
	put_interrupted_thread(notes, crash, id + 1);
	if (description)
		put_note(notes, "GDB", NT_GDB_TDESC, description, strlen(description) + 1);
	return notes;
}

static void put_segment(GByteArray *file, unsigned word, uint32_t type, uint64_t offset,
			uint64_t address, uint64_t size)
{
	put(file, type, 4);
	put(file, PF_R | PF_W, word == 8 ? 4 : 0);
	put(file, offset, word);
	put(file, address, word);
	put(file, address, word);
	put(file, size, word);
	put(file, type == PT_LOAD ? size : 0, word);
	put(file, PF_R | PF_W, word == 4 ? 4 : 0);
	put(file, type == PT_LOAD ? 1 : 4, word);
}

/* Returns where the segments' contents begin. */
static uint64_t put_header(GByteArray *file, const struct crash *crash, unsigned segments)
{
	unsigned word = crash->address_size;
	size_t size = ELF_HEADER_SIZE(word);
	size_t entry_size = ELF_SEGMENT_SIZE(word);
	uint8_t ident[EI_NIDENT] = ELFMAG;

	ident[EI_CLASS] = word == 8 ? ELFCLASS64 : ELFCLASS32;
	ident[EI_DATA] = ELFDATA2LSB;
	ident[EI_VERSION] = EV_CURRENT;
	g_byte_array_append(file, ident, sizeof(ident));
	put(file, ET_CORE, 2);
	put(file, crash->target->machine, 2);
	put(file, EV_CURRENT, 4);
	put(file, 0, word); /* e_entry */
	put(file, size, word);
	put(file, 0, word); /* e_shoff */
	put(file, 0, 4);    /* e_flags */
	put(file, size, 2);
	put(file, entry_size, 2);
	put(file, segments, 2);
	put(file, 0, 6); /* there are no sections */
	return size + segments * entry_size;
}

GBytes *core_make(const struct crash *crash)
{
	g_autoptr(GByteArray) contents = NULL;
	GByteArray *file;
	uint64_t offset, covered = 0;

	if (crash->form != FORM_RECORD || !crash->memory->len ||
	    crash->memory->len >= PN_XNUM - 1 || !crash_task(crash, 0)->registers->len)
		return NULL;
	contents = make_notes(crash);
	file = g_byte_array_new();
	offset = put_header(file, crash, crash->memory->len + 1);
	put_segment(file, crash->address_size, PT_NOTE, offset, 0, contents->len);
	for_each_in(struct crash_memory, piece, crash->memory) {
		/* GDB reads stacks in whole lines, from .bss if a line begins outside the core. */
		uint64_t start = MAX(piece->start & ~(uint64_t)(GDB_LINE_SIZE - 1), covered);

		put_segment(file, crash->address_size, PT_LOAD, offset + contents->len, start,
			    piece->end - start);
		for (; start < piece->start; start++)
			put(contents, 0, 1);
		g_byte_array_append(contents, piece->bytes, (unsigned)(piece->end - start));
		covered = piece->end;
	}
	g_byte_array_append(file, contents->data, contents->len);
	return g_byte_array_free_to_bytes(file);
}

bool is_core_file(const char *path)
{
	g_autoptr(GBytes) file = file_map(path, NULL);
	struct elf_file elf;

	return file && !elf_parse(&elf, g_bytes_get_data(file, NULL), g_bytes_get_size(file)) &&
	       elf.type == ET_CORE;
}
