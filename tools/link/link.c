// SPDX-License-Identifier: MIT
/*
 * Probes the program, then compiles the library and links until the facts and the room for the
 * table stand still. Every run starts from nothing, so the image depends on its inputs alone.
 */
#include "link.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define MAX_LINKS  16
#define FIRST_ROOM 64

bool link_parse(struct link_job *job, const char *const *operands)
{
	for (; *operands && !is_equal(*operands, "--"); operands++) {
		/* Any later @FILE is the compiler's own, and has its quoting. */
		bool is_list = **operands == '@' && !job->compile.count;
		const char *lines = is_list ? read_whole(*operands + 1, NULL) : NULL;

		if (lines)
			words_add_all(&job->compile, words_split(lines, "\r\n").at);
		else
			words_add(&job->compile, *operands);
	}
	if (*operands)
		words_add_all(&job->link, operands + 1);
	if (!job->compile.count || !job->link.count)
		return say("link needs two commands: -- COMPILE... -- LINK...");
	job->output = command_output(&job->link);
	return job->output || say("the link command has no \"-o FILE\"");
}

static bool is_packed(const struct link_job *job)
{
	return words_have(&job->tables, "packed");
}

static void state_tables(struct link_job *job)
{
	static const char *const kinds[][2] = {
		{ "packed", "TABLES_PACKED" },
		{ "eh_frame", "TABLES_EH_FRAME" },
		{ "debug_frame", "TABLES_DEBUG_FRAME" },
		{ "exidx", "TABLES_EXIDX" },
	};
	static const char *const features[] = {
		"PACKED_NAMES", "PACKED_MAP",	     "PACKED_EXPRESSIONS", "PACKED_RICH_STEPS",
		"PACKED_TRAPS", "PACKED_CALLS_ONLY", "PACKED_UNPROVEN",
	};

	for (size_t i = 0; i < sizeof(kinds) / sizeof(*kinds); i++)
		facts_raise(&job->facts, kinds[i][1], words_have(&job->tables, kinds[i][0]));
	for (size_t i = 0; i < sizeof(features) / sizeof(*features); i++)
		facts_raise(&job->facts, features[i], 0);
	facts_raise(&job->facts, "PACKED_RANGES", is_packed(job));
}

static bool add_room(const struct link_job *job, size_t room, struct words *objects)
{
	return !is_packed(job) ||
	       compile_cached(job, "port/table/reserve.S",
			      WORDS("-g0", printed("-DUNSPOOL_TABLE_SIZE=%zu", room)), objects);
}

/* What the probing link showed. */
struct probe {
	struct words log; /* if it failed */
	bool failed;
	bool tailors; /* its image could be read */
	bool wants_speed;
	struct rescue rescue;
};

static bool run_probe(struct link_job *job, struct probe *probe)
{
	const char *script = printed("%s/probe.ld", job->folder);
	const char *path = printed("%s/probe.elf", job->folder);
	struct words inputs = { 0 }, command;
	struct linked image;

	if (!compile_description(job) || !write_whole(script, probe_script(&job->facts)) ||
	    !compile_cached(job, "port/link/stub.c", WORDS("-Os", "-g0"), &inputs) ||
	    !add_room(job, FIRST_ROOM, &inputs))
		return false;

	/* GNU ld would PROVIDE a symbol that only a later object defines, so the script goes last.
	 */
	command = command_with(&job->link, &inputs, path);
	words_add(&command, script);
	probe->failed = !job->run(command.at, &probe->log);
	probe->tailors = !probe->failed && linked_read(&image, path);
	remove(path);
	if (!probe->tailors)
		return true;

	state_tables(job);
	probe_image(&job->facts, &image);
	if (is_packed(job))
		rescue_plan(job, &probe->rescue, &image);

	/* Left to itself, a linker puts the note first, where the entry code has to be. */
	if (facts_value(&job->facts, "HAS_FRAGMENT") && !command_asks_for_id(&job->link))
		job->link = command_with_option(&job->link, "--build-id", false);
	for_each_item(item, &job->facts)
		if (image.elf.address_size == 8 && (starts_with(item->name, "unspool_backtrace") ||
						    is_equal(item->name, "unspool_start")))
			probe->wants_speed |=
				facts_value(&job->facts, printed("CALLS_%s", item->name));
	release(image.elf.bytes);
	return true;
}

/* The library's objects, and the header that they were made from. */
struct library {
	const char *header;
	struct words objects;
};

static bool update_library(const struct link_job *job, const struct probe *probe,
			   struct library *library)
{
	const char *path = printed("%s/" TAILORED_HEADER, job->folder);
	const char *header = probe->tailors ? facts_header(&job->facts) : "";
	const char *const *flags = WORDS(probe->wants_speed ? "-O2" : "-Os", "-include", path);

	if (library->header && is_equal(library->header, header))
		return true;
	*library = (struct library){ .header = header };
	return write_whole(path, header) &&
	       compile_cached(job, "port/unspool.c", flags, &library->objects) &&
	       compile_cached(job, "port/unspool-asm.S", flags, &library->objects);
}

static bool link_once(struct link_job *job, struct probe *probe, struct words objects, size_t room,
		      struct words *log, struct words *notes)
{
	struct words inputs = { 0 };

	words_add_all(&inputs, objects.at);
	if (!add_room(job, room, &inputs))
		return false;
	rescue_link(job, &probe->rescue, &inputs);
	if (job->run(command_with(&job->link, &inputs, NULL).at, log))
		return rescue_add(job, &probe->rescue, notes);

	/* The whole library may overflow a small part, and so bury the program's own mistake. */
	fputs(words_join(probe->failed ? &probe->log : log), stderr);
	if (room != FIRST_ROOM)
		say("this link had %zu bytes added for the table", room);
	return false;
}

static bool say_all(const struct words *notes)
{
	for (size_t i = 0; i < notes->count; i++)
		say("%s", notes->at[i]);
	return false;
}

static bool link_until_stable(struct link_job *job, struct probe *probe)
{
	struct library library = { 0 };
	size_t room = FIRST_ROOM;

	if (!update_library(job, probe, &library))
		return false;
	for (unsigned n = 0; n < MAX_LINKS; n++) {
		const char *linked_with = words_join(&library.objects);
		struct words log = { 0 }, notes = { 0 };
		size_t old_room = room;
		struct linked image;

		if (!link_once(job, probe, library.objects, room, &log, &notes))
			return false;
		if (linked_read(&image, job->output)) {
			probe_port(&job->facts, &image);
			release(image.elf.bytes);
		}
		if (job->examine && !job->examine(job, &room, &notes))
			return say_all(&notes);
		if (!update_library(job, probe, &library))
			return false;
		if (room != old_room || !is_equal(linked_with, words_join(&library.objects)))
			continue;

		/* Every link gives much the same warnings, so only those of the last are shown. */
		fputs(words_join(&log), stderr);
		say_all(&notes);
		if (!probe->tailors)
			say("%s has the whole library, since a link without it %s", job->output,
			    probe->failed ? "fails" : "gives no ELF image to read");
		return true;
	}
	return say("the table of %s grows with every link", job->output);
}

bool link_run(struct link_job *job)
{
	struct probe probe = { 0 };

	job->folder = printed("%s/%s-%08" PRIx32, job->build, base_name(job->output),
			      (uint32_t)hash_text(0, job->output));
	if (!job->make_folder(job->folder))
		return say("cannot make %s: %s", job->folder, strerror(errno));
	if (run_probe(job, &probe) && link_until_stable(job, &probe))
		return true;

	/* An image with no table must not look up to date. */
	remove(job->output);
	return false;
}
