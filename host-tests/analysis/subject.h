/* SPDX-License-Identifier: MIT */
/* An image under test, with its rows before and after the analysis. */
#ifndef ANALYSIS_SUBJECT_H
#define ANALYSIS_SUBJECT_H

#include "analysis/analysis.h"
#include "support/test.h"

struct subject {
	struct image *image;
	struct image_cfi *cfi;
	struct analysis *analysis;
};

/* @name is a path, or that of an image that project.mk builds. It lasts until the program ends. */
const struct subject *subject(const char *name);

/* Images that compilers made, for every architecture. It ends in NULL. */
extern const char *const compiled_images[];

/* The address of a symbol in code, which must exist. */
uint64_t address_of(const struct subject *subject, const char *symbol);

/* NULL if there is none. */
const struct unwind_rule *rule_in(GArray *rows, uint64_t address);

/* "memcpy+0x12 (pop {r4, pc})". Each lasts until the next. */
const char *spot(const struct image *image, uint64_t address);

#endif
