/* SPDX-License-Identifier: MIT */
/* All of an image's call frame information, as one list of rows. */
#ifndef TOOLS_ROWS_CFI_H
#define TOOLS_ROWS_CFI_H

#include "../image/image.h"

/* The code that one FDE or .ARM.exidx entry describes. */
struct cfi_range {
	uint64_t start, end;
	struct cfi_entry entry;
};

/* Both arrays are sorted, lie within code and do not overlap. */
struct image_cfi {
	GArray *ranges; /* struct cfi_range */
	GArray *rows;	/* struct row; none crosses from one of @ranges to the next */

	unsigned dead;	  /* FDEs of discarded functions, which were dropped */
	unsigned damaged; /* entries that could not be read, or sections that could not in full */
	unsigned damage;  /* the enum unspool_stop of the first */
};

/* Where they overlap, .eh_frame wins over .debug_frame, and that over .ARM.exidx. */
struct image_cfi *cfi_load(const struct image *image);
/* The same from some sections only. @kinds has a bit for each enum cfi_kind. */
struct image_cfi *cfi_load_kinds(const struct image *image, unsigned kinds);
void cfi_free(struct image_cfi *cfi);

#define CFI_ADVICE "compile with -g, do not strip, and do not discard .eh_frame or .debug_frame"

/* Fails, naming the cause, if there is not one row. */
bool cfi_require(const struct image *image, const struct image_cfi *cfi, GError **error);

typedef struct image_cfi ImageCfi;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ImageCfi, cfi_free)

extern const char *const cfi_section_names[CFI_KINDS];

#endif
