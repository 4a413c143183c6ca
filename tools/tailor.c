// SPDX-License-Identifier: MIT
/*
 * "unspool link" for an image with no packed table, with the C library alone. unspool.mk builds
 * it, so that such an image needs neither the host command nor the libraries that it uses.
 *
 * Usage: tailor link --sources=DIR --build=DIR --tables=KIND,... -- COMPILE... -- LINK...
 */
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "link/link.h"

extern char **environ; /* NOLINT(readability-redundant-declaration): not in every unistd.h */

static struct link_job job;

static bool run(const char *const *command, struct words *log)
{
	const char *path = printed("%s/log.txt", job.folder);
	posix_spawn_file_actions_t actions;
	int problem, status = 0;
	pid_t child;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, path,
					 O_WRONLY | O_CREAT | O_TRUNC, 0666);
	posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
	problem = posix_spawnp(&child, command[0], &actions, NULL, (char *const *)command, environ);
	posix_spawn_file_actions_destroy(&actions);
	if (!problem && waitpid(child, &status, 0) < 0)
		problem = errno;
	words_add_all(log, WORDS(problem ? printed("unspool: cannot run %s: %s\n", command[0],
						   strerror(problem))
					 : read_whole(path, NULL)));
	unlink(path);
	return !problem && !status;
}

static bool make_folder(const char *path)
{
	for (const char *slash = path; (slash = strchr(slash + 1, '/'));)
		mkdir(printed("%.*s", (int)(slash - path), path), 0777);
	return !mkdir(path, 0777) || errno == EEXIST;
}

static const char *value_of(const char *word, const char *option)
{
	return starts_with(word, option) ? word + strlen(option) : NULL;
}

static bool parse_options(char **argv)
{
	const char *tables = value_of(argv[4], "--tables=");

	job.sources = value_of(argv[2], "--sources=");
	job.build = value_of(argv[3], "--build=");
	job.tables = words_split(tables ? tables : "", ",");
	return job.sources && job.build && tables && is_equal(argv[5], "--");
}

int main(int argc, char **argv)
{
	bool linked;

	if (argc < 6 || !parse_options(argv)) {
		say("usage: %s link --sources=DIR --build=DIR --tables=KIND,... -- COMPILE... -- "
		    "LINK...",
		    argv[0]);
		return 2;
	}
	job.run = run;
	job.make_folder = make_folder;
	linked = link_parse(&job, (const char *const *)argv + 6) && link_run(&job);
	release_all();
	return linked ? 0 : 2;
}
