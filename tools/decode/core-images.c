// SPDX-License-Identifier: MIT
/* A core does not say which images ran, or where. Its memory is searched for them. */
#include "../base/bytes.h"
#include "../base/output.h"
#include "core-internal.h"

#define MAX_ID_NOTES 4096

/* An image with no build ID is sought by a few short runs of its code. */
#define LANDMARKS	   3
#define LANDMARK_SIZE	   32
#define MAX_LANDMARK_FINDS 64

/* Breakpoints and patches change less of the code than this. */
#define MAX_CHANGED_PERCENT 1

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

static void add_noted_copies(const struct crash *crash, struct builds *builds, GArray *notes,
			     GArray *copies)
{
	for_each_in(struct crash_module, note, notes) {
		struct image_copy copy = { .build = builds_find(builds, note->id, note->id_size),
					   .verified = true };
		struct elf_note id;

		if (!copy.build || !build_open(copy.build) ||
		    copy.build->image->target != crash->target ||
		    !elf_build_id(copy.build->image->elf, &id, &copy.landmark) || !copy.landmark)
			continue;
		copy.shift = note->start - copy.landmark;
		g_array_append_val(copies, copy);
	}
}

struct comparison {
	uint64_t total, compared, different;
};

/* GDB may have saved only some of the code, or none. */
static struct comparison compare_code(const struct crash *crash, const struct image *image,
				      uint64_t shift)
{
	struct comparison result = { 0 };

	for_each_in(struct range, code, image->code) {
		for (uint64_t at = code->start; at < code->end; at++) {
			size_t size;
			const uint8_t *ours = image_bytes(image, at, &size);
			uint8_t theirs;

			result.total += !!ours;
			if (ours && crash_read(crash, at + shift, &theirs, 1)) {
				result.compared++;
				result.different += *ours != theirs;
			}
		}
	}
	return result;
}

static bool differs(struct comparison code)
{
	return code.different * 100 > code.compared * MAX_CHANGED_PERCENT;
}

static bool is_identical(struct comparison code)
{
	return code.compared == code.total && !code.different;
}

static void add_copies_with(const struct crash *crash, struct image_copy copy, GArray *copies)
{
	size_t size;
	const uint8_t *wanted = image_bytes(copy.build->image, copy.landmark, &size);
	unsigned finds = 0;

	for_each_in(struct crash_memory, piece, crash->memory) {
		const uint8_t *at = piece->bytes, *end = at + (piece->end - piece->start);

		for (; size >= LANDMARK_SIZE && finds < MAX_LANDMARK_FINDS &&
		       (at = bytes_find(at, (size_t)(end - at), wanted, LANDMARK_SIZE));
		     at++, finds++) {
			struct comparison code;

			copy.shift = piece->start + (uint64_t)(at - piece->bytes) - copy.landmark;
			code = compare_code(crash, copy.build->image, copy.shift);
			copy.verified = is_identical(code);
			if (!differs(code) && code.compared > code.total / 2)
				g_array_append_val(copies, copy);
		}
	}
}

static void add_copies_by_code(const struct crash *crash, struct build *build, GArray *copies)
{
	const struct range *largest = array_data(build->image->code);

	for_each_in(struct range, code, build->image->code)
		if (code->end - code->start > largest->end - largest->start)
			largest = code;
	for (unsigned n = 1; largest && n <= LANDMARKS && !copies->len; n++) {
		uint64_t offset = (largest->end - largest->start) / (LANDMARKS + 1) * n;

		add_copies_with(
			crash,
			(struct image_copy){ .build = build, .landmark = largest->start + offset },
			copies);
	}
}

static bool runs_at(const struct crash *crash, struct build *build, uint64_t bias)
{
	const struct crash_module module = { .bias = bias };

	for_each_task(task, crash) {
		uint64_t pc = task_column(crash, task, crash->target->pc_column);

		if (build_holds_code(build, link_address(crash, &module, pc)))
			return true;
	}
	return false;
}

/* What says that a copy is one that ran, from the strongest to the weakest. */
enum evidence {
	RUNS_THERE,	 /* a PC is in it */
	IS_MAPPED,	 /* page tables lead from a PC to it */
	RUNS_AS_LINKED,	 /* a PC is in its code as it was linked */
	IS_MERELY_THERE, /* perhaps as a file that a loader has read */
	EVIDENCES
};

static bool find_bias(struct core *core, const struct image_copy *copy, enum evidence evidence,
		      uint64_t *bias)
{
	switch (evidence) {
	case RUNS_THERE:
		*bias = copy->shift;
		return runs_at(core->crash, copy->build, *bias);
	case IS_MAPPED:
		return core_find_bias(core, copy, bias);
	case RUNS_AS_LINKED:
		*bias = 0;
		return runs_at(core->crash, copy->build, *bias);
	default:
		*bias = copy->shift;
		return true;
	}
}

static bool has_build(const struct crash *crash, const struct build *build)
{
	for_each_in(struct crash_module, module, crash->modules)
		if (module->build == build)
			return true;
	return false;
}

static void add_module(struct crash *crash, struct build *build, uint64_t bias, bool verified)
{
	struct crash_module module = { .build = build, .bias = bias, .verified = verified };

	module.id_size = build->image->has_build_id && verified ? build->image->id_size : 0;
	memcpy(module.id, build->image->id, module.id_size);
	g_array_append_val(crash->modules, module);
}

static void choose_copies(struct core *core, GArray *copies)
{
	struct crash *crash = core->crash;
	uint64_t bias;

	for (enum evidence evidence = 0; evidence < EVIDENCES; evidence++) {
		for_each_in(struct image_copy, copy, copies) {
			if (has_build(crash, copy->build) ||
			    !find_bias(core, copy, evidence, &bias))
				continue;
			add_module(crash, copy->build, bias, copy->verified);
			if (evidence == IS_MERELY_THERE && crash->modules->len == 1 &&
			    core->is_physical)
				crash_remark(crash->faults,
					     "no CPU is known to run %s, so its bias is a guess",
					     copy->build->path);
			/* With no tables to go by, the stacks may yet be mapped as the image is. */
			if (evidence == RUNS_AS_LINKED)
				for_each_task(task, crash)
					task->shift = copy->shift;
		}
	}
}

static bool loads_build_id(const struct image *image)
{
	struct elf_note id;
	uint64_t address;

	return elf_build_id(image->elf, &id, &address) && address;
}

/* The one ELF file that was given, unless the core's build IDs show it to be another build. */
static struct build *sole_build(const struct crash *crash, struct builds *builds, GArray *notes,
				bool force, GError **error)
{
	struct build *build = builds_sole(builds);

	if (notes->len && !force &&
	    (!build || !build_open(build) || loads_build_id(build->image))) {
		const struct crash_module *note = (void *)notes->data;
		g_autofree char *id = hex_string(note->id, note->id_size);
		g_autofree char *given = builds_describe(builds);

		fail(error, "build ID does not match: the core holds build %s, but %s", id, given);
	} else if (!build) {
		fail(error, "the core holds no build ID, so give exactly one ELF file");
	} else if (!build_open(build)) {
		fail(error, "%s", build->error->message);
	} else if (build->image->target != crash->target) {
		fail(error, "the core is of %s, but %s is for %s", crash->target->name, build->path,
		     build->image->target->name);
	} else {
		return build;
	}
	return NULL;
}

bool core_find_modules(struct core *core, struct builds *builds, bool force, GError **error)
{
	struct crash *crash = core->crash;
	g_autoptr(GArray) notes = find_id_notes(crash), copies = array_of(struct image_copy);
	struct comparison code;
	struct build *build;

	add_noted_copies(crash, builds, notes, copies);
	if (copies->len) {
		choose_copies(core, copies);
		return true;
	}
	build = sole_build(crash, builds, notes, force, error);
	if (!build)
		return false;
	add_copies_by_code(crash, build, copies);
	if (copies->len) {
		choose_copies(core, copies);
		return true;
	}
	code = compare_code(crash, build->image, 0);
	if (!force && differs(code))
		return fail(error, "%s is another build: its code differs from the core's",
			    build->path);
	add_module(crash, build, 0, is_identical(code));
	return true;
}
