// SPDX-License-Identifier: MIT
/*
 * Compiles the library's files. An object is named by a hash of the command and the preprocessed
 * source, so images and links share it whenever the facts that it reads are the same.
 */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "link.h"

/* FNV-1a, with the end of the text counted as a byte. */
#define HASH_BASIS 0xcbf29ce484222325U
#define HASH_PRIME 0x100000001b3U

uint64_t hash_text(uint64_t hash, const char *text)
{
	hash ^= HASH_BASIS;
	do
		hash = (hash ^ (uint8_t)*text) * HASH_PRIME;
	while (*text++);
	return hash;
}

/* The header's path differs from one image to the next, and is no part of the object. */
static uint64_t hash_words(uint64_t hash, const struct words *words)
{
	for (size_t i = 0; i < words->count; i++)
		if (!strstr(words->at[i], TAILORED_HEADER))
			hash = hash_text(hash, words->at[i]);
	return hash;
}

static bool has_level(const struct words *command)
{
	for (size_t i = 1; i < command->count; i++)
		if (starts_with(command->at[i], "-O"))
			return true;
	return false;
}

static struct words command_for(const struct link_job *job, const char *source,
				const char *const *flags)
{
	struct words command = { 0 };

	words_add_all(&command, job->compile.at);
	for (; flags && *flags; flags++)
		if (!starts_with(*flags, "-O") || !has_level(&job->compile))
			words_add(&command, *flags);
	words_add(&command, printed("%s/%s", job->sources, source));
	return command;
}

static bool run_step(const struct link_job *job, const struct words *command, const char *step,
		     const char *output)
{
	struct words whole = { 0 }, log = { 0 };
	bool succeeded;

	words_add_all(&whole, command->at);
	words_add_all(&whole, WORDS(step, "-o", output));
	succeeded = job->run(whole.at, &log);
	fputs(words_join(&log), stderr);
	return succeeded || say("cannot compile %s", command->at[command->count - 1]);
}

static char *run_for_text(const struct link_job *job, const struct words *command, const char *step)
{
	const char *path = printed("%s/output.txt", job->folder);
	char *text;

	remove(path);
	if (!run_step(job, command, step, path))
		return NULL;
	text = read_whole(path, NULL);
	if (!text)
		say("%s wrote no %s", command->at[0], path);
	remove(path);
	return text;
}

bool compile_description(struct link_job *job)
{
	struct words command = command_for(job, "port/link/describe.c", WORDS("-Os", "-g0"));
	const char *assembly = run_for_text(job, &command, "-S");

	if (!assembly)
		return false;
	/* The compiler signs its output. */
	job->compiler = hash_text(0, assembly);
	facts_describe(&job->facts, assembly);
	return job->facts.item_count || say("%s wrote no assembly that can be read", command.at[0]);
}

static bool exists(const char *path)
{
	FILE *file = fopen(path, "rb");

	return file && !fclose(file);
}

bool compile_cached(const struct link_job *job, const char *source, const char *const *flags,
		    struct words *objects)
{
	struct words command = command_for(job, source, flags), lines;
	const char *text = run_for_text(job, &command, "-E"), *name = strrchr(source, '/') + 1;
	const char *object, *fresh = printed("%s/output.o", job->folder);

	if (!text)
		return false;
	lines = words_split(text, "\n");
	object = printed("%s/%.*s-%016" PRIx64 ".o", job->build, (int)strcspn(name, "."), name,
			 hash_words(hash_words(job->compiler, &command), &lines));
	words_add(objects, object);
	if (exists(object))
		return true;

	/* The link of another image may be making the same object, so it must appear whole. */
	if (!run_step(job, &command, "-c", fresh))
		return false;
	return !rename(fresh, object) || exists(object) ||
	       say("cannot write %s: %s", object, strerror(errno));
}
