/* SPDX-License-Identifier: MIT */
/* Checks an image's rows against its code, and repairs them: see docs/repairs.md. */
#ifndef TOOLS_ANALYSIS_ANALYSIS_H
#define TOOLS_ANALYSIS_ANALYSIS_H

#include "../rows/cfi.h"

/* What a false rule gets wrong, from the least. */
enum harm {
	HARM_REUSED,	/* registers that the code overwrites without saving them */
	HARM_REGISTERS, /* where others are saved */
	HARM_FRAME,	/* the CFA, the return address or the frame pointer */
};

/* Instructions whose rule was wrong or missing. */
struct finding {
	uint64_t start, end;
	const struct unwind_rule *stated; /* NULL if they have no CFI */
	const struct unwind_rule *derived;
	enum harm harm;
};

/* The arrays are sorted and do not overlap. */
struct analysis {
	GArray *rows;	  /* struct row: all of the image's, repaired or not */
	GArray *findings; /* struct finding */

	/* struct range: the first byte of each function of a kind. */
	GArray *called; /* by name */
	GArray *roots;	/* it sets up a stack and never returns, as start-up code does */
};

struct analysis *analysis_run(const struct image *image, const struct image_cfi *cfi);
void analysis_free(struct analysis *analysis);

typedef struct analysis Analysis;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Analysis, analysis_free)

/* Cortex-M: the section that begins with the vector table, or NULL. Sets @reset to its handler. */
const struct image_section *find_vector_table(const struct image *image, uint64_t *reset);

/* The instruction at @address as an assembler spells it, to free. */
char *instruction_text(const struct image *image, uint64_t address);

#endif
