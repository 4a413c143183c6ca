// SPDX-License-Identifier: MIT
/* Cores from GDB's gcore and QEMU's dump-guest-memory. Neither says what ran, so memory is asked.
 */
#include "../base/bytes.h"
#include "../base/output.h"
#include "core.h"
#include "prstatus.h"

#define MAX_THREADS    4096
#define MAX_ID_NOTES   4096
#define COMPARED_BYTES 4096

static void add_thread(struct crash *crash, const uint8_t *note, size_t size)
{
	struct prstatus_layout layout = prstatus_layout(crash->target);
	g_autofree char *name = g_strdup_printf("thread %u", crash->tasks->len + 1);
	struct crash_task *task;

	if (size < layout.at_registers + crash->address_size || crash->tasks->len == MAX_THREADS)
		return;
	/* For a target that it has no layout of, GDB keeps as many as its own has room for. */
	layout.count = MIN(layout.count,
			   (unsigned)((size - layout.at_registers) / crash->address_size - 1));
	task = crash_add_task(crash, crash->tasks->len ? name : NULL);
	task->interrupted = true;
	for (unsigned n = 0; n < layout.count; n++) {
		struct crash_register reg = { layout.numbers[n], 0 };

		memcpy(&reg.value, note + layout.at_registers + n * crash->address_size,
		       crash->address_size);
		if (reg.number != NOT_TRACKED)
			g_array_append_val(task->registers, reg);
	}
}

static void read_notes(struct crash *crash, const struct elf_segment *segment)
{
	struct elf_notes notes = { segment->bytes, segment->held, 4 };
	struct elf_note note;

	while (elf_next_note(&notes, &note))
		if (note.type == NT_PRSTATUS && g_str_equal(note.owner, "CORE"))
			add_thread(crash, note.bytes, note.size);
}

static bool read_segments(struct crash *crash, const struct elf_file *elf, GError **error)
{
	struct elf_segment segment;
	bool truncated = !elf_segment(elf, 0, &segment);

	for (size_t n = 0; elf_segment(elf, n, &segment); n++) {
		struct crash_memory memory = { segment.address, segment.address + segment.held,
					       segment.bytes };

		truncated |= segment.held < segment.file_size && segment.offset != UINT64_MAX;
		if (segment.type == PT_NOTE)
			read_notes(crash, &segment);
		if (segment.type == PT_LOAD)
			g_array_append_val(crash->memory, memory);
	}
	crash_sort_memory(crash);
	if (!crash->tasks->len)
		return fail(error, "the core is %s", truncated ? "cut off" : "without registers");
	if (truncated)
		crash_remark(crash->faults, "the core is cut off after %zu bytes", elf->size);
	return true;
}

static bool runs_in(const struct crash *crash, const struct crash_module *module)
{
	unsigned number = crash->target->dwarf_number(crash->target->pc_column);
	uint64_t pc;

	for_each_task(task, crash)
		if (task_register(task, number, &pc) &&
		    build_holds_code(module->build, link_address(crash, module, pc)))
			return true;
	return false;
}

/* Each build-ID note in memory, with the address of the ID as its start. */
static GArray *find_id_notes(const struct crash *crash)
{
	static const struct {
		uint32_t type;
		char name[4];
	} key = { NT_GNU_BUILD_ID, "GNU" };
	GArray *found = array_of(struct crash_module);

	for_each_in(struct crash_memory, piece, crash->memory) {
		const uint8_t *at = piece->bytes, *end = at + (piece->end - piece->start);

		while (found->len < MAX_ID_NOTES &&
		       (at = bytes_find(at, (size_t)(end - at), &key, sizeof(key)))) {
			struct crash_module note = { 0 };
			uint32_t size;

			at += sizeof(key);
			note.start = note.end = piece->start + (uint64_t)(at - piece->bytes);
			if (!crash_read(crash, note.start - sizeof(key) - 4, &size, 4) || !size ||
			    size > IMAGE_ID_MAX || !crash_read(crash, note.start, note.id, size))
				continue;
			note.id_size = size;
			g_array_append_val(found, note);
		}
	}
	return found;
}

/* A dump of physical memory has a higher-half kernel far below where it runs. */
static void map_at_link_address(struct crash *crash, uint64_t distance)
{
	for (unsigned n = crash->memory->len; n--;) {
		struct crash_memory piece = g_array_index(crash->memory, struct crash_memory, n);

		piece.start -= distance;
		piece.end -= distance;
		if (piece.end < piece.start)
			piece.end = UINT64_MAX;
		g_array_append_val(crash->memory, piece);
	}
	crash_sort_memory(crash);
}

static bool has_build(const struct crash *crash, const struct build *build)
{
	for_each_in(struct crash_module, module, crash->modules)
		if (module->build == build)
			return true;
	return false;
}

enum evidence {
	RUNS_THERE,	 /* a PC is in the code that goes with this copy of the note */
	RUNS_AS_LINKED,	 /* a PC is in its code, but the note is elsewhere */
	IS_MERELY_THERE, /* perhaps as a file that a loader has read */
	EVIDENCES
};

static void consider_note(struct crash *crash, struct crash_module module, enum evidence evidence)
{
	struct crash_module as_linked = { .build = module.build };
	struct elf_note id;
	uint64_t linked = 0;
	uint8_t byte;

	elf_build_id(module.build->image->elf, &id, &linked);
	module.bias = module.start - linked;
	if (evidence == RUNS_THERE && !runs_in(crash, &module))
		return;
	if (evidence == RUNS_AS_LINKED) {
		if (!runs_in(crash, &as_linked) || crash_read(crash, linked, &byte, 1))
			return;
		map_at_link_address(crash, module.bias);
		module.bias = 0;
	}
	module.verified = true;
	module.start = module.end = 0;
	g_array_append_val(crash->modules, module);
}

/* GDB saves no code from a target that it cannot map, and an image need have no ID. */
static bool code_differs(const struct crash *crash, const struct image *image)
{
	size_t compared = 0, different = 0;

	for_each_in(struct range, code, image->code) {
		uint64_t step = (code->end - code->start) / COMPARED_BYTES + 1;

		for (uint64_t at = code->start; at < code->end; at += step) {
			size_t size;
			const uint8_t *ours = image_bytes(image, at, &size);
			uint8_t theirs;

			if (ours && crash_read(crash, at, &theirs, 1)) {
				compared++;
				different += *ours != theirs;
			}
		}
	}
	return different > compared / 100; /* breakpoints and patches are fewer */
}

static bool take_on_trust(struct crash *crash, struct builds *builds, GArray *notes, bool force,
			  GError **error)
{
	struct crash_module module = { .build = builds_sole(builds) };
	g_autofree char *given = builds_describe(builds);
	const struct image *image;

	if (notes->len && !force &&
	    (!module.build || !build_open(module.build) || module.build->image->has_build_id)) {
		const struct crash_module *note = (void *)notes->data;
		g_autofree char *id = hex_string(note->id, note->id_size);

		return fail(error, "build ID does not match: the core holds build %s, but %s", id,
			    given);
	}
	if (!module.build)
		return fail(error, "the core holds no build ID, so give exactly one ELF file");
	if (!build_open(module.build))
		return fail(error, "%s", module.build->error->message);
	image = module.build->image;
	if (image->target != crash->target)
		return fail(error, "the core is of %s, but %s is for %s", crash->target->name,
			    image->path, image->target->name);
	if (!force && code_differs(crash, image))
		return fail(error, "%s is another build: its code differs from the core's",
			    image->path);
	g_array_append_val(crash->modules, module);
	return true;
}

static bool find_modules(struct crash *crash, struct builds *builds, bool force, GError **error)
{
	g_autoptr(GArray) notes = find_id_notes(crash);

	for_each_in(struct crash_module, note, notes) {
		note->build = builds_find(builds, note->id, note->id_size);
		if (note->build &&
		    (!build_open(note->build) || note->build->image->target != crash->target))
			note->build = NULL;
	}
	for (enum evidence evidence = 0; evidence < EVIDENCES; evidence++)
		for_each_in(struct crash_module, note, notes)
			if (note->build && !has_build(crash, note->build))
				consider_note(crash, *note, evidence);
	return crash->modules->len || take_on_trust(crash, builds, notes, force, error);
}

/* A core declares no stacks, so only this or the CFI can say that a trace is whole. */
static void add_entry_points(struct crash *crash)
{
	for_each_in(struct crash_module, module, crash->modules) {
		const struct image *image = module->build->image;
		const struct symbol *entry = image_function(image, image->entry);
		struct range range;

		if (!entry)
			continue;
		range = (struct range){ entry->start + module->bias, entry->end + module->bias };
		g_array_append_val(crash->entries, range);
	}
}

static bool read_core(struct crash *crash, GError **error)
{
	struct elf_file elf;
	enum elf_problem problem = elf_parse(&elf, g_bytes_get_data(crash->bytes, NULL),
					     g_bytes_get_size(crash->bytes));

	if (problem == ELF_BIG_ENDIAN)
		return fail(error, "a big-endian ELF file, which is not supported");
	if (problem)
		return fail(error, "the ELF file is cut off or damaged");
	if (elf.type != ET_CORE)
		return fail(error, "an ELF file, but no core; give images with -e");
	crash->address_size = elf.address_size;
	crash->target = target_find(elf.machine, elf.address_size);
	if (!crash->target)
		return fail(error, "a core of another architecture, ELF machine %u", elf.machine);
	return read_segments(crash, &elf, error);
}

struct crash *core_read(GBytes *file, struct builds *builds, bool force, GError **error)
{
	struct crash *crash = crash_new(FORM_CORE);

	crash->kind = "CORE";
	crash->bytes = g_bytes_ref(file);
	if (read_core(crash, error) && find_modules(crash, builds, force, error))
		add_entry_points(crash);
	else
		g_clear_pointer(&crash, crash_free);
	return crash;
}
