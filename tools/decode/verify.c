// SPDX-License-Identifier: MIT
/* Do the frames fit the ELF files that were chosen for them? */
#include <inttypes.h>

#include "machine.h"
#include "resolve.h"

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

/* With no @module, is any frame in the code of an ELF file? */
static bool is_used(const struct crash *crash, const struct crash_module *module)
{
	for_each_task(task, crash)
		for_each_in(struct crash_frame, frame, task->frames)
			if (module ? frame->module == module
				   : frame->module && frame->module->build)
				return true;
	return false;
}

/* A ROM has no build ID, and nobody has its ELF file. */
static void remark_on_missing(struct crash *crash, const struct crash_module *module)
{
	g_autofree char *what = describe_module(module);
	bool is_fault = module->sampled ? module->has_near_miss : module->id_size;

	if (crash->form == FORM_REPORT || is_used(crash, module))
		crash_remark(is_fault ? crash->faults : crash->notes,
			     "%s, and no ELF file matches it", what);
}

static bool remark_on_module(struct crash *crash, const struct crash_module *module, bool force,
			     GError **error)
{
	bool is_idle = !is_used(crash, module);

	if (!module->build)
		remark_on_missing(crash, module);
	if (!module->build || module->verified || (is_idle && is_used(crash, NULL)))
		return true;
	if (is_idle && !force && module == crash_main_module(crash) &&
	    crash_task(crash, 0)->frames->len)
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

static bool reject_frame(struct crash *crash, struct crash_frame *frame, bool force, GError **error)
{
	const struct crash_module *module = frame->module;
	g_autofree char *misfit = g_strdup_printf("%s is another build: frame #%u, at %" PRIx64
						  ", does not fit its code",
						  module->build->path, frame->number, frame->pc);

	if (!module->verified && force)
		return true;
	if (!module->verified && module == crash_main_module(crash))
		return fail(error, "%s", misfit);
	if (module->verified)
		crash_remark(crash->faults,
			     "frame #%u is damaged: its address and its offset disagree",
			     frame->number);
	else
		crash_remark(crash->faults, "%s", misfit);
	frame->module = NULL;
	return true;
}

bool crash_check_frames(struct crash *crash, bool force, GError **error)
{
	if (crash->form == FORM_REPORT && !crash->faults->len)
		check_load_addresses(crash);
	for_each_task(task, crash)
		for_each_in(struct crash_frame, frame, task->frames)
			if (!is_believable(crash, frame) &&
			    !reject_frame(crash, frame, force, error))
				return false;
	for_each_in(struct crash_module, module, crash->modules)
		if (!remark_on_module(crash, module, force, error))
			return false;
	return true;
}
