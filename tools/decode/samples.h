/* SPDX-License-Identifier: MIT */
/* Traces that are only addresses: a depot's export, or a list that the user made. */
#ifndef TOOLS_DECODE_SAMPLES_H
#define TOOLS_DECODE_SAMPLES_H

#include "builds.h"

struct sample_module {
	char *name, *id; /* the ID is in hex, or NULL if there is none */
	uint64_t bias;
	struct build *build;
};

struct sample {
	uint64_t handle; /* 0 in a bare list */
	uint64_t count;
	GArray *pcs; /* uint64_t, innermost first */
};

/* What one input holds. */
struct samples {
	GArray *modules;   /* struct sample_module */
	GArray *traces;	   /* struct sample */
	bool interrupted;  /* the first address of each trace is no return address */
	unsigned problems; /* each has been reported */
};

/* samples-read.c. @path may be "-". */
bool samples_read(struct samples *samples, const char *path, GError **error);
void samples_clear(struct samples *samples);

enum samples_format {
	SAMPLES_TEXT,
	SAMPLES_FOLDED,
	SAMPLES_JSON,
};

/* samples.c: reads the input at @path, and prints its traces by name. */
enum status samples_decode(const char *path, struct builds *builds, enum samples_format format,
			   bool force, GError **error);

#endif
