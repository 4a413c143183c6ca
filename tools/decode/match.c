// SPDX-License-Identifier: MIT
/* Which ELF file a crash came from. The wrong one gives names that look right. */
#include <inttypes.h>

#include "../base/output.h"
#include "machine.h"
#include "resolve.h"

static const char *name_of(const struct crash_module *module)
{
	return module->name ? module->name : "image";
}

static bool fits(struct crash *crash, struct build *build)
{
	if (!build || !build_open(build))
		return false;
	if (crash->target)
		return crash->target == build->image->target;
	return crash->address_size == build->image->target->address_size;
}

enum verdict {
	VERDICT_SAME,
	VERDICT_DIFFERENT,
	VERDICT_UNKNOWN,
};

static enum verdict compare_sample(const struct crash *crash, const struct crash_module *module,
				   struct build *build)
{
	/* What GNU ld, erased flash and lld leave between sections. */
	static const uint8_t paddings[] = { 0x00, 0xff, 0xcc, 0xd4 };
	const struct machine_ops *machine = machine_of(crash->target);
	struct crash_module trial = *module;
	uint32_t crc;

	trial.build = build;
	if (machine->sample(crash, &trial, NULL, &crc))
		return memcmp(&crc, module->id, sizeof(crc)) ? VERDICT_DIFFERENT : VERDICT_SAME;

	/* The target sampled code that this file lacks, or a gap between sections. */
	if (!build_holds_code(build, link_address(crash, module, module->end - 1)))
		return VERDICT_DIFFERENT;
	for (size_t n = 0; n < G_N_ELEMENTS(paddings); n++)
		if (machine->sample(crash, &trial, &paddings[n], &crc) &&
		    !memcmp(&crc, module->id, sizeof(crc)))
			return VERDICT_SAME;
	return VERDICT_UNKNOWN;
}

static void match_by_sample(struct crash *crash, struct crash_module *module, struct builds *builds)
{
	for (unsigned n = 0; n < builds->all->len; n++) {
		struct build *build = builds->all->pdata[n];
		enum verdict verdict;

		if (!fits(crash, build))
			continue;
		verdict = compare_sample(crash, module, build);
		if (verdict == VERDICT_SAME || (verdict == VERDICT_UNKNOWN && builds_sole(builds)))
			module->build = build;
		module->verified |= verdict == VERDICT_SAME;

		/* Of files with the same code, one with no ID is likelier to be the target's. */
		if (verdict == VERDICT_SAME && !build->image->has_build_id)
			break;
	}
}

static void match_module(struct crash *crash, struct crash_module *module, struct builds *builds,
			 bool is_main, bool force)
{
	struct build *sole = is_main ? builds_sole(builds) : NULL, *build;

	if (module->sampled) {
		match_by_sample(crash, module, builds);
	} else if (module->id_size) {
		build = builds_find(builds, module->id, module->id_size);
		module->verified = fits(crash, build);
		module->build = module->verified ? build : NULL;
	}
	if (!module->build && (force || !module->id_size) && fits(crash, sole))
		module->build = sole;
	if (module->build)
		crash->target = module->build->image->target;
}

static char *describe_module(const struct crash_module *module)
{
	g_autofree char *id = hex_string(module->id, module->id_size);

	if (module->sampled)
		return g_strdup_printf("%s has no build ID, and its code has checksum %s",
				       name_of(module), id);
	if (!module->id_size)
		return g_strdup_printf("%s has no build ID", name_of(module));
	return g_strdup_printf("%s is build %s", name_of(module), id);
}

static bool refuse(const struct crash_module *module, struct builds *builds, GError **error)
{
	struct build *named = builds_find(builds, module->id, module->id_size);
	g_autofree char *wanted = describe_module(module), *given = builds_describe(builds);

	if (named && named->error)
		return fail(error, "%s", named->error->message);
	if (!module->id_size && builds->all->len > 1)
		return fail(error, "%s, so give its ELF file alone", wanted);
	if (!module->id_size && builds->all->len)
		return fail(error, "the ELF file is for another architecture");
	return fail(error, "build ID does not match: the crash's %s, but %s", wanted, given);
}

/* With no line for its module, a report may still show the bias beside an unnamed frame. */
static void add_unknown_module(struct crash *crash)
{
	struct crash_module module = { 0 };
	const struct crash_frame *last = last_frame(crash_task(crash, 0)->frames);

	if (last && last->offset_kind == OFFSET_IN_MODULE)
		module.bias = last->pc - last->offset;
	crash_add_module(crash, &module);
}

bool crash_match(struct crash *crash, struct builds *builds, bool force, GError **error)
{
	struct crash_module *modules;
	unsigned matched = 0;

	if (!crash->modules->len)
		add_unknown_module(crash);
	modules = &g_array_index(crash->modules, struct crash_module, 0);
	for (unsigned n = 0; n < crash->modules->len; n++) {
		match_module(crash, &modules[n], builds, false, force);
		matched += !!modules[n].build;
	}
	/* A report lists modules as its frames meet them, so there the image comes last. */
	if (!matched) {
		unsigned image = crash->form == FORM_REPORT ? crash->modules->len - 1 : 0;

		match_module(crash, &modules[image], builds, true, force);
		if (!modules[image].build)
			return refuse(&modules[image], builds, error);
	}
	return true;
}

void crash_assign_modules(struct crash *crash)
{
	for_each_task(task, crash) {
		for_each_in(struct crash_frame, frame, task->frames) {
			uint64_t site = frame_site(frame);

			frame->module = NULL;
			for_each_in(struct crash_module, module, crash->modules) {
				if (site >= module->start && site < module->end)
					frame->module = module;
				if (module->build &&
				    build_holds_code(module->build,
						     link_address(crash, module, site))) {
					frame->module = module;
					break;
				}
			}
		}
	}
}

/* A log has no checksum, but it gives most addresses twice. */
static bool agrees_with_its_offset(const struct crash *crash, const struct crash_frame *frame)
{
	uint64_t address = link_address(crash, frame->module, frame->pc);
	const struct image *image = frame->module->build->image;
	const struct symbol *symbol = image_function(image, address - frame->offset);

	if (frame->offset_kind == OFFSET_IN_MODULE)
		return address == frame->offset;
	return frame->offset_kind == OFFSET_NONE || !image->functions->len ||
	       (symbol && symbol->start == address - frame->offset);
}

static bool is_believable(const struct crash *crash, const struct crash_frame *frame)
{
	const struct crash_module *module = frame->module;

	if (!module || !module->build)
		return true;
	if (!agrees_with_its_offset(crash, frame))
		return false;
	if (module->verified || !frame->sure || frame->interrupted || frame->target_only ||
	    !frame->number)
		return true;
	return machine_of(crash->target)->follows_call(crash, module, frame->pc);
}

static bool is_used(const struct crash *crash, const struct crash_module *module)
{
	for_each_task(task, crash)
		for_each_in(struct crash_frame, frame, task->frames)
			if (frame->module == module)
				return true;
	return false;
}

static bool remark_on_module(struct crash *crash, const struct crash_module *module, bool force,
			     GError **error)
{
	g_autofree char *what = NULL;

	if (module->verified)
		return true;
	what = describe_module(module);
	if (!module->build) {
		if (crash->form == FORM_REPORT || is_used(crash, module))
			crash_remark(module->id_size ? crash->faults : crash->notes,
				     "%s, and no ELF file matches it", what);
		return true;
	}
	if (!force && !is_used(crash, module))
		return fail(error, "no frame is in the code of %s", module->build->path);
	crash_remark(crash->notes,
		     "not verified: %s may be another build than the one that crashed",
		     module->build->path);
	return true;
}

/* A sure return address is always in some module, so that module's line has lost something. */
static void check_load_addresses(struct crash *crash)
{
	for_each_in(struct crash_module, module, crash->modules)
		if (!module->build)
			return;
	for_each_task(task, crash) {
		for_each_in(struct crash_frame, frame, task->frames) {
			if (frame->module || !frame->sure || frame->interrupted || !frame->number)
				continue;
			crash_remark(
				crash->faults,
				"frame #%u is in no module: a load address is missing or damaged",
				frame->number);
			return;
		}
	}
}

bool crash_check_frames(struct crash *crash, bool force, GError **error)
{
	if (crash->form == FORM_REPORT && !crash->faults->len)
		check_load_addresses(crash);
	for_each_task(task, crash) {
		for_each_in(struct crash_frame, frame, task->frames) {
			if (is_believable(crash, frame))
				continue;
			if (!frame->module->verified && !force)
				return fail(error,
					    "%s is another build: frame #%u, at %" PRIx64
					    ", does not fit its code",
					    frame->module->build->path, frame->number, frame->pc);
			if (!frame->module->verified)
				continue;
			crash_remark(crash->faults,
				     "frame #%u is damaged: its address and its offset disagree",
				     frame->number);
			frame->module = NULL;
		}
	}
	for_each_in(struct crash_module, module, crash->modules)
		if (!remark_on_module(crash, module, force, error))
			return false;
	return true;
}
