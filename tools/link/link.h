/* SPDX-License-Identifier: MIT */
/*
 * Links an image with a library that is compiled for it alone. What this header declares needs
 * only the C library, so that a kernel with no packed table can build it as tools/tailor.c.
 */
#ifndef TOOLS_LINK_LINK_H
#define TOOLS_LINK_LINK_H

#include "facts.h"

struct link_job {
	const char *sources; /* the folder that holds core/, arch/ and port/ */
	const char *build;
	struct words tables;
	struct words compile, link; /* the two commands */

	/* Returns whether @command succeeded, and adds what it printed to @log. */
	bool (*run)(const char *const *command, struct words *log);
	bool (*make_folder)(const char *path); /* and its parents */

	/*
	 * Raises the facts that take more than the C library to find, and embeds the packed table
	 * or else raises @room to what that needs. Its @notes are printed if this link is the last.
	 * It may be NULL.
	 */
	bool (*examine)(struct link_job *job, size_t *room, struct words *notes);

	/* Set by link_run(). The caller may give @facts a start. */
	struct facts facts;
	const char *output;
	const char *folder; /* of this image's own files */
	uint64_t compiler;  /* a hash that changes with its version */
};

/* link.c */

/* Takes "COMPILE... -- LINK...". If COMPILE begins with @FILE, that stands for the file's lines. */
bool link_parse(struct link_job *job, const char *const *operands);

/* If it fails it says why, and leaves no image. */
bool link_run(struct link_job *job);

/* command.c */

bool command_is_bare_linker(const struct words *link);

/* The link command's output file. */
const char *command_output(const struct words *link);

/* The link command, with @inputs in their place. With a @probe, it writes that file, unstripped. */
struct words command_with(const struct words *link, const struct words *inputs, const char *probe);

/* The link command, with an option for the linker ahead of all others, or else last. */
struct words command_with_option(const struct words *link, const char *option, bool first);
bool command_asks_for_id(const struct words *link);

/* eh-frame.c */

/* What a link of the same inputs has in .eh_frame, if no linker script can drop that. */
struct rescue {
	struct words scripts; /* those left to try, or none if there is no need */
	uint64_t address;     /* for the section: past all code */
	bool failed;
	struct linked image;
	struct elf_section section;
};

void rescue_plan(const struct link_job *job, struct rescue *rescue, const struct linked *probe);

/* Makes the extra link. It comes before the real one, which then has the last word in any map. */
void rescue_link(const struct link_job *job, struct rescue *rescue, const struct words *inputs);

/* Adds the section to the real link's file, where it is not loaded. */
bool rescue_add(const struct link_job *job, struct rescue *rescue, struct words *notes);

/* compile.c */

/* Compiles port/link/describe.c, and takes its items. */
bool compile_description(struct link_job *job);

/* Adds to @objects that of @source, with the extra @flags, from the cache if it is there. */
bool compile_cached(const struct link_job *job, const char *source, const char *const *flags,
		    struct words *objects);

/* The header of facts, in the job's folder. */
#define TAILORED_HEADER "unspool-tailored.h"

uint64_t hash_text(uint64_t hash, const char *text);

#endif
