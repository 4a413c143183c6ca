/* SPDX-License-Identifier: MIT */
/* The state of one run of unspool check, and its steps. */
#ifndef TOOLS_CHECK_CHECK_H
#define TOOLS_CHECK_CHECK_H

#include "../analysis/analysis.h"
#include "../base/output.h"
#include "../pack/pack.h"

enum severity {
	SEVERITY_NOTE,	  /* the packed table already makes up for it */
	SEVERITY_WARNING, /* traces will be right, but slower or less useful */
	SEVERITY_ERROR,	  /* some trace will be wrong or cut short */
	SEVERITIES
};

struct check {
	const struct image *image;
	const struct image_cfi *cfi;
	const struct analysis *analysis;
	struct span table; /* embedded or given; empty if there is none */
	bool repaired;	   /* the table is up to date, and holds the repairs */

	json_t *findings;
	unsigned counts[SEVERITIES];
};

/* Returns the finding, which @check owns. @kind is for programs; @advice says what to change. */
json_t *add_finding(struct check *check, enum severity severity, const char *kind,
		    const char *advice, const char *format, ...) G_GNUC_PRINTF(5, 6);

/* setup.c */
void check_table(struct check *check, bool embedded);
void check_sections(struct check *check);

/* functions.c */
void check_missing_cfi(struct check *check);
void check_false_cfi(struct check *check);

#endif
