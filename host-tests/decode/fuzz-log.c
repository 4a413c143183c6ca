// SPDX-License-Identifier: MIT
/* Each input is read as a whole log, then as a live one that pauses half way. */
#include "fuzz.h"

#include "input/log.h"

static void ignore_line(const char *line)
{
	(void)line;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct log *log;

	fuzz_builds();
	log = log_open(&fuzz_sink, NULL);
	log_feed(log, data, size);
	log_close(log);

	log = log_open(&fuzz_sink, ignore_line);
	log_feed(log, data, size / 2);
	log_idle(log);
	log_feed(log, data + size / 2, size - size / 2);
	log_close(log);
	return 0;
}
