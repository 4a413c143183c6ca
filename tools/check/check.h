/* SPDX-License-Identifier: MIT */
/* The state of one run of unspool check, and its steps. */
#ifndef TOOLS_CHECK_CHECK_H
#define TOOLS_CHECK_CHECK_H

#include "../analysis/analysis.h"
#include "../base/output.h"
#include "../pack/pack.h"

enum severity {
	SEVERITY_NOTE,	  /* it harms no trace, or the packed table makes up for it */
	SEVERITY_WARNING, /* traces will be right, but slower or less useful */
	SEVERITY_ERROR,	  /* some trace will be false or cut short */
	SEVERITIES
};

struct check {
	const struct image *image;
	const struct image_cfi *cfi; /* all of it, unless the target reads a part directly */
	const struct analysis *analysis;
	struct span table; /* embedded or given; empty if there is none */
	bool direct;	   /* with no table, the target reads the CFI itself */
	bool repaired;	   /* traces are made by the analysis's rows, on the target or the host */

	GPtrArray *waivers; /* struct waiver */
	json_t *findings;
	unsigned counts[SEVERITIES], waived;
};

struct problem {
	enum severity severity;
	const char *kind; /* for programs and waivers */
	const char *advice;
	const char *summary; /* of notes that differ only in their function */
};

/* Returns the finding, which @check owns. @function is NULL if it concerns the whole image. */
json_t *add_finding(struct check *check, const struct problem *problem, const char *function,
		    const char *format, ...) G_GNUC_PRINTF(4, 5);

/* setup.c */
void check_table(struct check *check, bool embedded);
void check_sections(struct check *check);

/* functions.c */
void check_functions(struct check *check);

/* declared.c: the stubs and entries of unspool_port, as a sorted array of struct range. */
GArray *declared_ranges(const struct image *image);

/* waivers.c */
GPtrArray *waivers_load(const char *path, GError **error);
bool is_waived(struct check *check, const char *kind, const char *function);
void check_waivers(struct check *check);

/* print.c */
extern const char *const severity_names[SEVERITIES];

void print_findings(json_t *findings, bool verbose);

#endif
