// SPDX-License-Identifier: MIT
/* Cores from GDB's gcore and QEMU's dump-guest-memory. */
#include "core-internal.h"
#include "prstatus.h"

#define MAX_THREADS 4096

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
	const struct host *host = crash->target->host;
	struct elf_notes notes = { segment->bytes, segment->held, 4 };
	struct elf_note note;
	unsigned noted = 0;

	while (elf_next_note(&notes, &note)) {
		if (note.type == NT_PRSTATUS && g_str_equal(note.owner, "CORE"))
			add_thread(crash, note.bytes, note.size);
		/* The first mask is for data, and the second for code. */
		if (host->mask_note && note.type == host->mask_note && note.size >= 16)
			crash->signature_mask = elf_number(note.bytes + 8, 8);
		if (host->noted_tables && noted < crash->tasks->len)
			noted += host->noted_tables(&note, &crash_task(crash, noted)->tables);
	}
}

static bool read_segments(struct core *core, const struct elf_file *elf, GError **error)
{
	struct crash *crash = core->crash;
	struct elf_segment segment;
	bool truncated = !elf_segment(elf, 0, &segment);

	core->is_physical = true;
	for (size_t n = 0; elf_segment(elf, n, &segment); n++) {
		/* An older QEMU gives physical memory no virtual address. */
		uint64_t start = segment.address ? segment.address : segment.physical;
		struct crash_memory memory = { start, start + segment.held, segment.bytes };

		truncated |= segment.held < segment.file_size && segment.offset != UINT64_MAX;
		if (segment.type == PT_NOTE)
			read_notes(crash, &segment);
		if (segment.type != PT_LOAD)
			continue;
		g_array_append_val(crash->memory, memory);
		/* Only QEMU leaves out the permissions. */
		core->is_physical &= start == segment.physical && !segment.flags;
	}
	if (!core->is_physical)
		for_each_task(task, crash)
			task->tables = (struct page_tables){ 0 };
	crash_sort_memory(crash);
	if (!crash->tasks->len)
		return fail(error, "the core is %s", truncated ? "cut off" : "without registers");
	if (truncated)
		crash_remark(crash->faults, "the core is cut off after %zu bytes", elf->size);
	return true;
}

/* A core declares no stacks, so only these or the CFI can say that a trace is whole. */
static void add_roots(struct crash *crash, const struct crash_module *module)
{
	const struct image *image = module->build->image;
	const struct symbol *entry = image_function(image, image->entry);
	struct range range;

	if (entry) {
		range = (struct range){ entry->start + module->bias, entry->end + module->bias };
		g_array_append_val(crash->entries, range);
	}
	/* FreeRTOS starts each task as if one of these functions had called it. */
	if (image_lookup(image, "unspool_freertos_task_exit", &range) ||
	    image_lookup(image, "prvTaskExitError", &range)) {
		range.start += module->bias;
		g_array_append_val(crash->sentinels, range.start);
	}
}

/* A core has no attributes to tell the profiles of Arm apart, but its images have. */
static const struct target *profile_of(const struct target *target, const struct builds *builds)
{
	for (unsigned n = 0; n < builds->all->len; n++) {
		const struct target *own = ((const struct build *)builds->all->pdata[n])->target;

		if (own && own->machine == target->machine &&
		    own->address_size == target->address_size)
			return own;
	}
	return target;
}

static bool read_core(struct core *core, const struct builds *builds, GError **error)
{
	struct crash *crash = core->crash;
	g_autofree char *known = target_names();
	const char *other;
	struct elf_file elf;
	enum elf_problem problem = elf_parse(&elf, g_bytes_get_data(crash->bytes, NULL),
					     g_bytes_get_size(crash->bytes));

	if (problem == ELF_BIG_ENDIAN)
		return fail(error, "a big-endian ELF file, which is not supported");
	if (problem)
		return fail(error, "the ELF file is cut off or damaged");
	if (elf.type != ET_CORE)
		return fail(error, "an ELF file, but no core; give images with -e");
	crash->target = target_of_elf(&elf, &other);
	if (!crash->target)
		return fail(error,
			    "a core of another architecture (%s, ELF machine %u), not one of %s",
			    other, elf.machine, known);
	crash->target = profile_of(crash->target, builds);
	crash->address_size = crash->target->address_size;
	return read_segments(core, &elf, error);
}

struct crash *core_read(GBytes *file, struct builds *builds, bool force, GError **error)
{
	struct crash *crash = crash_new(FORM_CORE);
	struct core core = { .crash = crash };

	crash->kind = "CORE";
	crash->bytes = g_bytes_ref(file);
	if (read_core(&core, builds, error) && core_find_modules(&core, builds, force, error)) {
		for_each_in(struct crash_module, module, crash->modules)
			add_roots(crash, module);
		core_find_stacks(&core);
	} else {
		g_clear_pointer(&crash, crash_free);
	}
	g_clear_pointer(&core.roots, g_array_unref);
	return crash;
}
