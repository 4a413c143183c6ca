// SPDX-License-Identifier: MIT
#include "fuzz.h"

#include <stdlib.h>

#include "decode/core.h"
#include "decode/resolve.h"
#include "decode/show.h"

struct builds *fuzz_builds(void)
{
	static struct builds *builds;

	if (builds)
		return builds;
	builds = builds_new();
	g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL);
	if (!builds_add(builds, "build/tests/decode/snapshots", NULL) || !builds->all->len)
		abort();
	return builds;
}

static void on_crash(void *context, struct crash *crash)
{
	static const struct resolve_options options;

	(void)context;
	if (crash_resolve(crash, fuzz_builds(), &options, NULL)) {
		show_crash(crash, NULL);
		json_decref(crash_json(crash, NULL));
		g_bytes_unref(core_make(crash));
	}
	crash_free(crash);
	builds_trim(fuzz_builds());
}

static void on_preview(void *context, struct crash *crash)
{
	(void)context, (void)crash;
}

static void on_problem(void *context, unsigned line, const char *message)
{
	(void)context, (void)line;
	if (!*message)
		abort();
}

const struct crash_sink fuzz_sink = { on_crash, on_problem, on_preview, NULL };
