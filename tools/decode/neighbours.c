// SPDX-License-Identifier: MIT
/*
 * An application may call its boot loader or a ROM, whose build it does not know and which it may
 * not even declare. Such an image is known only by where its code is.
 */
#include <inttypes.h>

#include "machine.h"
#include "resolve.h"

#define MAX_TRIED 16 /* files with code at one address */

/* Two images that run together cannot share addresses, so this rules out the other releases. */
static bool overlaps_another(const struct crash *crash, const struct build *build)
{
	for_each_in(struct crash_module, module, crash->modules) {
		if (!module->build)
			continue;
		for_each_in(struct range, code, module->build->extent)
			if (module->build == build ||
			    ranges_cover(build->extent, code->start + module->bias,
					 code->end + module->bias))
				return true;
	}
	return false;
}

static bool could_hold(const struct crash *crash, const struct build *build, uint64_t address)
{
	return build->target && build->target->address_size == crash->address_size &&
	       (!crash->target || build->target == crash->target) &&
	       ranges_find(build->extent, address) && !overlaps_another(crash, build);
}

/* The one file that fits, or NULL. @count gets how many may. */
static struct build *find_at(const struct crash *crash, struct builds *builds, uint64_t pc,
			     bool is_return, unsigned *count)
{
	struct crash_module trial = { 0 };
	struct build *found = NULL;
	unsigned tried = 0;

	*count = 0;
	for (unsigned n = 0; n < builds->all->len && *count < 2; n++) {
		trial.build = builds->all->pdata[n];
		if (!could_hold(crash, trial.build, pc - is_return))
			continue;
		if (++tried > MAX_TRIED ||
		    (build_open(trial.build) &&
		     (!is_return || machine_of(crash->target)->follows_call(crash, &trial, pc)))) {
			found = trial.build;
			*count += 1 + (tried > MAX_TRIED);
		}
	}
	return *count == 1 ? found : NULL;
}

bool crash_match_by_address(struct crash *crash, struct crash_module *module, struct builds *builds)
{
	unsigned count;

	if (module->build || module->id_size || module->bias)
		return false;
	module->build = find_at(crash, builds, module->start, false, &count);
	module->by_address = module->build;
	if (module->build)
		crash->target = module->build->target;
	return module->build;
}

static bool add_at(struct crash *crash, struct builds *builds, uint64_t pc, bool is_return)
{
	struct crash_module module = { .by_address = true };
	g_autofree char *name = NULL;
	unsigned count;

	module.build = find_at(crash, builds, pc, is_return, &count);
	if (count > 1)
		crash_remark(crash->notes,
			     "several ELF files have code at %" PRIx64 "; give only the right one",
			     pc);
	if (!module.build)
		return false;
	name = g_path_get_basename(module.build->path);
	module.name = crash_string(crash, name);
	g_array_append_val(crash->modules, module);
	return true;
}

static bool is_in_a_module(const struct crash *crash, uint64_t address)
{
	for_each_in(struct crash_module, module, crash->modules)
		if ((address >= module->start && address < module->end) ||
		    (module->build &&
		     build_holds_code(module->build, link_address(crash, module, address))))
			return true;
	return false;
}

bool crash_add_neighbour(struct crash *crash, struct builds *builds)
{
	for_each_task(task, crash) {
		for_each_in(struct crash_frame, frame, task->frames)
			if (!frame->label && !is_in_a_module(crash, frame_site(frame)) &&
			    add_at(crash, builds, frame->pc, frame->number && !frame->interrupted))
				return true;
		if (!g_strcmp0(task->end, "outside all code") &&
		    !is_in_a_module(crash, task->where) && add_at(crash, builds, task->where, true))
			return true;
	}
	return false;
}
