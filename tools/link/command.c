// SPDX-License-Identifier: MIT
/* Reads the user's link command, for a compiler driver or a bare linker, and adds to it. */
#include <string.h>

#include "link.h"

static bool is_among(const char *word, const char *const *list)
{
	while (*list && !is_equal(*list, word))
		list++;
	return *list;
}

/* Is the next word this option's value, and so no input? */
static bool takes_value(const char *word)
{
	return is_among(word,
			WORDS("-o", "--output", "-T", "--script", "-L", "-I", "-D", "-U", "-B",
			      "-u", "-e", "--entry", "-z", "-m", "-x", "-Map", "--Map", "-MF",
			      "-MT", "-Xlinker", "-target", "-specs", "--specs", "--sysroot",
			      "--param", "-include", "-isystem", "-mllvm", "--defsym", "--wrap",
			      "-Ttext", "-Tdata", "-Tbss", "-soname", "-rpath"));
}

/* The index of the word that names the output, with in @skip the length of any option before. */
static size_t find_output(const struct words *link, size_t *skip)
{
	size_t found = 0;

	for (size_t i = 1; i < link->count; i += 1 + takes_value(link->at[i])) {
		const char *word = link->at[i];

		if (is_among(word, WORDS("-o", "--output")) && i + 1 < link->count)
			found = i + 1, *skip = 0;
		else if (starts_with(word, "--output="))
			found = i, *skip = strlen("--output=");
		else if (starts_with(word, "-o") && word[2] && !starts_with(word, "-oformat"))
			found = i, *skip = strlen("-o");
	}
	return found;
}

const char *command_output(const struct words *link)
{
	size_t skip, at = find_output(link, &skip);

	return at ? link->at[at] + skip : NULL;
}

enum input {
	INPUT_NONE,
	INPUT_USERS,
	INPUT_RUNTIME,
	INPUT_LIBC,
};

/* "c" for -lc, -l:libc.a and /usr/lib/libc.a. */
static const char *library_name(const char *word)
{
	const char *base = base_name(word);

	if (starts_with(word, "-l") && word[2] != ':')
		return word + 2;
	return starts_with(base, "lib") && is_equal(base + strcspn(base, "."), ".a")
		       ? printed("%.*s", (int)strcspn(base + 3, "."), base + 3)
		       : "";
}

static enum input classify(const char *word)
{
	const char *name;

	if (word[0] == '-' && !starts_with(word, "-l"))
		return INPUT_NONE;
	name = library_name(word);
	if (is_among(name, WORDS("c", "c_nano", "g", "g_nano")))
		return INPUT_LIBC;
	if (is_among(name,
		     WORDS("m", "gcc", "gcc_eh", "nosys", "rdimon", "semihost", "ssp", "stdc++",
			   "stdc++_nano", "supc++", "supc++_nano", "c++", "c++abi", "unwind")) ||
	    starts_with(name, "clang_rt"))
		return INPUT_RUNTIME;
	return INPUT_USERS;
}

/* The input that a word gives, or the last of several in "-Wl,". */
static enum input classify_list(const char *word)
{
	struct words parts = words_split(word, ",");
	enum input input = INPUT_NONE;

	if (!starts_with(word, "-Wl,"))
		return classify(word);
	for (size_t i = 1; i < parts.count && input != INPUT_LIBC; i++)
		if (starts_with(parts.at[i], "-l"))
			input = classify(parts.at[i]);
	return input;
}

/*
 * The library's weak abort() and the like must follow the user's archives, to lose to theirs, and
 * precede the C library, to keep its own out. A library that stands before all of the user's
 * inputs supplies nothing, and to stand there would move the entry code.
 */
static size_t find_place(const struct words *link)
{
	size_t place = link->count;
	bool follows_users = false;

	for (size_t i = 1; i < link->count; i += 1 + takes_value(link->at[i])) {
		bool is_split = is_equal(link->at[i], "-l") && i + 1 < link->count;
		enum input input =
			classify_list(is_split ? printed("-l%s", link->at[i + 1]) : link->at[i]);

		if (input == INPUT_USERS) {
			follows_users = true;
			place = link->count;
		} else if (input != INPUT_NONE && follows_users) {
			place = i < place ? i : place;
			if (input == INPUT_LIBC)
				break;
		}
		i += is_split;
	}
	return place;
}

/* The same word with no request to strip symbols, or NULL if that is all that it is. */
static const char *unstripped(const char *word)
{
	const char *const *strips = WORDS("-s", "--strip-all", "-x", "--discard-all");
	struct words parts = words_split(word, ","), kept = { 0 };

	if (!starts_with(word, "-Wl,"))
		return is_among(word, strips) && !takes_value(word) ? NULL : word;
	for (size_t i = 1; i < parts.count; i++)
		if (!is_among(parts.at[i], strips))
			words_add_all(&kept, WORDS(",", parts.at[i]));
	return kept.count ? printed("-Wl%s", words_join(&kept)) : NULL;
}

bool command_is_bare_linker(const struct words *link)
{
	const char *name = base_name(link->at[0]), *ld = strstr(name, "-ld");

	name = ld ? ld + 1 : name;
	return is_equal(name, "ld") || starts_with(name, "ld.") || strstr(name, "lld");
}

struct words command_with_option(const struct words *link, const char *option, bool first)
{
	struct words command = { 0 };
	size_t i = 0;

	while (i < link->count && !(first && link->at[i][0] == '-'))
		words_add(&command, link->at[i++]);
	if (!command_is_bare_linker(link))
		words_add(&command, "-Xlinker");
	words_add(&command, option);
	words_add_all(&command, link->at + i);
	return command;
}

bool command_asks_for_id(const struct words *link)
{
	bool asks = false;

	for (size_t i = 1; i < link->count; i++)
		if (strstr(link->at[i], "--build-id"))
			asks = !strstr(link->at[i], "--build-id=none");
	return asks;
}

struct words command_with(const struct words *link, const struct words *inputs, const char *probe)
{
	size_t place = find_place(link), skip = 0, output = find_output(link, &skip);
	struct words command = { 0 };

	for (size_t i = 0; i <= link->count; i++) {
		const char *word = link->at[i];

		if (i == place)
			words_add_all(&command, inputs->at);
		if (word && probe && i == output)
			word = printed("%.*s%s", (int)skip, word, probe);
		else if (word && probe && i && !takes_value(link->at[i - 1]))
			word = unstripped(word);
		if (word)
			words_add(&command, word);
	}
	return command;
}
