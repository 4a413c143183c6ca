// SPDX-License-Identifier: MIT
/* Works out how to compile the library from a link command, as port/flags.list lays down. */
#include <stdio.h>
#include <string.h>

#include <glib/gstdio.h>

#include "verb.h"

/* The words after @key, or after @key and "-@compiler", on the lines of a list. */
static void read_list(const char *path, const char *key, const char *compiler, struct words *words)
{
	const char *text = read_whole(path, NULL), *own_key = printed("%s-%s", key, compiler);
	struct words lines = words_split(text ? text : "", "\r\n");

	for (size_t i = 0; i < lines.count; i++) {
		struct words line = words_split(lines.at[i], " ");

		if (line.count && (is_equal(line.at[0], key) || is_equal(line.at[0], own_key)))
			words_add_all(words, line.at + 1);
	}
}

/* The compiler, and those of its flags that choose the CPU and the ABI. */
static struct words compiler_of(const char *const *link)
{
	const char *const *kept = WORDS("-m", "--target=", "-fpi", "-fPI", "-fno-pi", "-fno-PI",
					"-fshort-", "-fno-short-", "-ffixed-", "-fcf-protection");
	struct words command = { 0 };

	words_add(&command, *link);
	while (*++link) {
		if (is_equal(*link, "-target") && link[1])
			words_add(&command, printed("--target=%s", *++link));
		else if ((is_equal(*link, "-Xlinker") || is_equal(*link, "-mllvm")) && link[1])
			link++;
		else
			for (const char *const *prefix = kept; *prefix; prefix++)
				if (starts_with(*link, *prefix))
					words_add(&command, *link);
	}
	return command;
}

/* What port/machine.h gives, with each architecture's condition after it. */
static const char *ask_compiler(const struct link_job *job, const struct words *compiler,
				GError **error)
{
	g_autoptr(GDir) folder = g_dir_open(printed("%s/arch", job->sources), 0, error);
	struct words lines = { 0 }, command = { 0 }, log = { 0 };
	g_autofree char *path = NULL;
	const char *name;
	int file;

	if (!folder) {
		g_prefix_error(error, "give the library's folder with --sources: ");
		return NULL;
	}
	while ((name = g_dir_read_name(folder))) {
		struct words when = { 0 };

		read_list(printed("%s/arch/%s/build.list", job->sources, name), "when", "", &when);
		for (size_t i = 0; i < when.count; i++)
			words_add(&lines, printed("%s %s", i ? "" : "#if", when.at[i]));
		if (when.count)
			words_add(&lines, printed("\nIS(\"%s\")\n#endif\n", name));
	}
	file = g_file_open_tmp("unspool-XXXXXX.c", &path, error);
	if (file < 0 || !g_close(file, error))
		return NULL;
	words_add_all(&command, compiler->at);
	words_add_all(&command, WORDS("-E", "-P", "-include",
				      printed("%s/port/machine.h", job->sources), path));
	if (!write_whole(path, words_join(&lines)) || !job->run(command.at, &log)) {
		fputs(words_join(&log), stderr);
		fail(error, "cannot ask %s what it builds for", compiler->at[0]);
		log.count = 0;
	}
	remove(path);
	return log.count ? words_join(&log) : NULL;
}

static char *answer_to(const char *answer, const char *question)
{
	const char *start = strstr(answer, printed("%s=\"", question));

	if (!start)
		return NULL;
	start = strchr(start, '"') + 1;
	return printed("%.*s", (int)strcspn(start, "\""), start);
}

static void add_flags(const struct link_job *job, const char *answer, const char *key,
		      struct words *command)
{
	const char *compiler = answer_to(answer, "compiler");

	read_list(printed("%s/port/flags.list", job->sources), key, compiler, command);
	read_list(printed("%s/arch/%s/build.list", job->sources, answer_to(answer, "arch")), key,
		  compiler, command);
}

const char *const *with_compile_command(const struct link_job *job, const char *const *link,
					bool cmsis, GError **error)
{
	struct words command = compiler_of(link), options = { 0 };
	const char *answer;
	char *machine;

	if (command_is_bare_linker(&command)) {
		fail(error, "%s cannot compile the library; link with the compiler", *link);
		return NULL;
	}
	answer = ask_compiler(job, &command, error);
	if (!answer)
		return NULL;
	if (!answer_to(answer, "arch")) {
		machine = answer_to(answer, "machine");
		fail(error,
		     "%s, with the flags of this link, builds for %s, which is not supported",
		     *link, machine ? g_strdelimit(machine, "_", ' ') : "another machine");
		return NULL;
	}

	words_add_all(&command, WORDS(printed("-I%s/core/include", job->sources),
				      printed("-I%s/arch/%s/include", job->sources,
					      answer_to(answer, "arch")),
				      printed("-I%s/port/include", job->sources)));
	add_flags(job, answer, "debug", &command);
	add_flags(job, answer, "library", &command);
	if (words_have(&job->tables, "eh_frame") || words_have(&job->tables, "exidx"))
		words_add(&command, "-fasynchronous-unwind-tables");
	if (cmsis)
		words_add(&command, "-DUNSPOOL_CMSIS");

	words_add(&command, "--");
	words_add_all(&command, link);
	words_add(&command, printed("-L%s/port/ld", job->sources));
	if (words_have(&job->tables, "eh_frame"))
		add_flags(job, answer, "search-table", &options);
	for (size_t i = 0; i < options.count; i++)
		words_add(&command, printed("-Wl,%s", options.at[i]));
	return command.at;
}
