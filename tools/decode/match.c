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

/* What became of one checksum, which would otherwise be held against every file for each crash. */
struct sample_match {
	struct build *build;
	bool verified, has_near_miss;
};

static void try_sample(struct crash *crash, const struct crash_module *module, struct build *build,
		       struct sample_match *match)
{
	bool was_open = build->image;
	enum verdict verdict;

	if (!fits(crash, build))
		return;
	verdict = compare_sample(crash, module, build);
	match->has_near_miss = true;
	if (verdict == VERDICT_SAME || (verdict == VERDICT_UNKNOWN && builds_sole(build->owner)))
		*match = (struct sample_match){ build, verdict == VERDICT_SAME, false };
	else if (!was_open)
		build_close(build);
}

/* Of a few files with the same code, one with no ID is likelier to be the target's. */
static bool is_settled(const struct sample_match *match, const struct builds *builds)
{
	return match->verified &&
	       (!match->build->image->has_build_id || builds->all->len > BUILDS_KEPT_OPEN);
}

/* The files whose code ends where the module's does are tried first. */
static struct sample_match find_sample(struct crash *crash, const struct crash_module *module,
				       struct builds *builds)
{
	uint64_t start = link_address(crash, module, module->start);
	uint64_t end = start + (module->end - module->start);
	struct sample_match match = { 0 };

	for (int ends_there = 1; ends_there >= 0; ends_there--) {
		for (unsigned n = 0; n < builds->all->len && !is_settled(&match, builds); n++) {
			struct build *build = builds->all->pdata[n];
			const struct range *last = ranges_find(build->extent, end - 1);

			if (build->target == crash->target &&
			    ranges_cover(build->extent, start, end) &&
			    (last && last->end == end) == ends_there)
				try_sample(crash, module, build, &match);
		}
	}
	return match;
}

static void match_by_sample(struct crash *crash, struct crash_module *module, struct builds *builds)
{
	g_autofree char *checksum = hex_string(module->id, module->id_size);
	g_autofree char *key = g_strdup_printf("%s %s %" PRIx64 " %" PRIx64, crash->target->name,
					       checksum, link_address(crash, module, module->start),
					       module->end - module->start);
	struct sample_match *match = g_hash_table_lookup(builds->by_sample, key);

	if (!match) {
		match = g_new(struct sample_match, 1);
		*match = find_sample(crash, module, builds);
		g_hash_table_insert(builds->by_sample, g_steal_pointer(&key), match);
	}
	module->build = fits(crash, match->build) ? match->build : NULL;
	module->verified = module->build && match->verified;
	module->has_near_miss = match->has_near_miss;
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

char *describe_module(const struct crash_module *module)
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
	bool is_declared = crash->modules->len;

	if (!is_declared)
		add_unknown_module(crash);
	modules = &g_array_index(crash->modules, struct crash_module, 0);
	for (unsigned n = 0; n < crash->modules->len; n++) {
		match_module(crash, &modules[n], builds, false, force);
		matched += !!modules[n].build;
	}
	for (unsigned n = 0; n < crash->modules->len && is_declared; n++)
		if (matched || builds->all->len > 1)
			matched += crash_match_by_address(crash, &modules[n], builds);
	/* A report lists modules as its frames meet them, so there the image comes last. */
	if (!matched) {
		unsigned image = crash->form == FORM_REPORT ? crash->modules->len - 1 : 0;

		match_module(crash, &modules[image], builds, true, force);
		if (!modules[image].build)
			return refuse(&modules[image], builds, error);
	}
	return true;
}

/* A report gives no module's size, but an unnamed frame shows its address within one. */
static bool is_within(const struct crash_module *module, const struct crash_frame *frame)
{
	if (frame_site(frame) < module->start)
		return false;
	return frame_site(frame) < module->end ||
	       (!module->build && frame->offset_kind == OFFSET_IN_MODULE &&
		frame->pc - module->bias == frame->offset &&
		(!frame->module || frame->module->start < module->start));
}

void crash_assign_modules(struct crash *crash)
{
	for_each_task(task, crash) {
		for_each_in(struct crash_frame, frame, task->frames) {
			uint64_t site = frame_site(frame);

			frame->module = NULL;
			for_each_in(struct crash_module, module, crash->modules) {
				if (is_within(module, frame))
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
