// SPDX-License-Identifier: MIT
/* A core in which GDB finds a thread for each task, and the stack bytes. */
#include "../base/file.h"
#include "core.h"
#include "machine.h"
#include "prstatus.h"

#define NT_GDB_TDESC  0xff000000U
#define NT_AUXV	      6
#define AT_HWCAP      16
#define LINUX_SIGABRT 6
#define GDB_LINE_SIZE 64

/* The most segments that a header can count, less the one for notes. */
#define MAX_SEGMENTS (PN_XNUM - 2)

/* All the segments of unsaved variables share one block of the file. */
#define UNSAVED_BLOCK_SIZE 0x10000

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

/* GDB strips return addresses only if each thread has the masks, for data and for code. */
static void put_signature_mask(GByteArray *notes, const struct crash *crash)
{
	uint64_t mask = GUINT64_TO_LE(crash_signature_mask(crash));
	const uint64_t masks[] = { mask, mask };

	put_note(notes, "LINUX", crash->target->host->mask_note, masks, sizeof(masks));
}

static void put_thread(GByteArray *notes, const struct crash *crash, const struct crash_task *task,
		       uint32_t id)
{
	const struct target *target = crash->target;
	const struct host *host = target->host;
	struct prstatus_layout layout = prstatus_layout(target);
	g_autofree uint8_t *status = g_malloc0(layout.size);
	uint64_t pc = 0;

	task_register(task, target->dwarf_number(target->pc_column), &pc);
	status[PRSTATUS_AT_SIGNAL] = id == 1 ? LINUX_SIGABRT : 0;
	memcpy(status + layout.at_pid, &id, sizeof(id));
	for (unsigned n = 0; n < layout.count; n++) {
		unsigned column = target->column(layout.numbers[n]);
		uint64_t value = 0;

		task_register(task, layout.numbers[n], &value);
		if (column == target->status_column)
			value |= host->running_status | (pc & 1 ? host->thumb_status : 0);
		/* GDB takes the first PC as interrupted, so it must lie within the call. */
		if (column == target->pc_column)
			value = (value & ~host->mode_bits) -
				(task->interrupted ? 0 : host->code_alignment);
		memcpy(status + layout.at_registers + n * crash->address_size, &value,
		       crash->address_size);
	}
	put_note(notes, "CORE", NT_PRSTATUS, status, layout.size);
	if (host->mask_note)
		put_signature_mask(notes, crash);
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
	const struct host *host = crash->target->host;
	const char *description = host->gdb_description;
	const uint64_t auxv[] = { GUINT64_TO_LE(AT_HWCAP), GUINT64_TO_LE(host->mask_hwcap), 0, 0 };
	GByteArray *notes = g_byte_array_new();
	uint32_t id = 0;

	for_each_task(task, crash)
		if (task->registers->len)
			put_thread(notes, crash, task, ++id);
	put_interrupted_thread(notes, crash, id + 1);
	if (host->mask_hwcap)
		put_note(notes, "CORE", NT_AUXV, auxv, sizeof(auxv));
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

/* A segment, and where its bytes are among the contents. */
struct segment {
	uint64_t start, end, offset;
};

static void put_unsaved(GByteArray *contents, uint64_t size)
{
	while (size--)
		put(contents, CORE_UNSAVED_BYTE, 1);
}

static void add_saved(const struct crash *crash, GArray *segments, GByteArray *contents)
{
	uint64_t covered = 0;

	for_each_in(struct crash_memory, piece, crash->memory) {
		/* GDB reads stacks in whole lines, and fails if a line begins outside the core. */
		uint64_t start = MAX(piece->start & ~(uint64_t)(GDB_LINE_SIZE - 1), covered);

		g_array_append_vals(segments, &(struct segment){ start, piece->end, contents->len },
				    1);
		put_unsaved(contents, piece->start - start);
		g_byte_array_append(contents, piece->bytes, (unsigned)(piece->end - piece->start));
		covered = piece->end;
	}
}

static void add_gaps(GArray *gaps, GArray *saved, struct range range, uint64_t offset)
{
	while (range.start < range.end && gaps->len + saved->len < MAX_SEGMENTS) {
		unsigned n = ranges_after(saved, range.start);
		const struct segment *next =
			n < saved->len ? &g_array_index(saved, struct segment, n) : NULL;
		uint64_t end = range.start + MIN(range.end - range.start, UNSAVED_BLOCK_SIZE);

		if (next && next->start <= range.start) {
			range.start = next->end;
			continue;
		}
		end = next ? MIN(end, next->start) : end;
		g_array_append_vals(gaps, &(struct segment){ range.start, end, offset }, 1);
		range.start = end;
	}
}

/* GDB reads from the ELF file what a core lacks, and that has each variable's first value. */
static void add_unsaved(const struct crash *crash, GArray *segments, GByteArray *contents)
{
	g_autoptr(GArray) gaps = array_of(struct segment);
	uint64_t largest = 0;

	for_each_in(struct crash_module, module, crash->modules) {
		if (!module->build)
			continue;
		for_each_in(struct image_section, section, module->build->image->sections)
			if (section->writable && !section->code &&
			    !g_str_equal(section->name, ".dynamic"))
				add_gaps(gaps, segments,
					 (struct range){ section->start + module->bias,
							 section->end + module->bias },
					 contents->len);
	}
	for_each_in(struct segment, gap, gaps)
		largest = MAX(largest, gap->end - gap->start);
	put_unsaved(contents, largest);
	g_array_append_vals(segments, gaps->data, gaps->len);
	ranges_sort(segments);
}

GBytes *core_make(const struct crash *crash)
{
	g_autoptr(GArray) segments = array_of(struct segment);
	g_autoptr(GByteArray) contents = NULL;
	GByteArray *file;
	uint64_t offset, notes_size;

	if (crash->form != FORM_RECORD || !crash->memory->len ||
	    crash->memory->len > MAX_SEGMENTS || !crash_task(crash, 0)->registers->len)
		return NULL;
	contents = make_notes(crash);
	notes_size = contents->len;
	add_saved(crash, segments, contents);
	add_unsaved(crash, segments, contents);

	file = g_byte_array_new();
	offset = put_header(file, crash, segments->len + 1);
	put_segment(file, crash->address_size, PT_NOTE, offset, 0, notes_size);
	for_each_in(struct segment, segment, segments)
		put_segment(file, crash->address_size, PT_LOAD, offset + segment->offset,
			    segment->start, segment->end - segment->start);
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
