/* SPDX-License-Identifier: MIT */
/* The steps of image_open(). */
#ifndef TOOLS_IMAGE_INTERNAL_H
#define TOOLS_IMAGE_INTERNAL_H

#include "../target/host.h"
#include "image.h"

/* header.c: says why the file is no linked image of a known architecture, if it is not. */
bool image_check_header(struct image *image, GError **error);

/* sections.c */
bool image_load_sections(struct image *image, GError **error);
bool image_load_cfi(struct image *image, GError **error);
void image_load_code(struct image *image);
bool image_load_id(struct image *image, GError **error);

/* symbols.c */
void image_load_symbols(struct image *image);

/* functions.c */
void image_choose_functions(struct image *image);

static inline uint64_t without_thumb_bit(const struct image *image, uint64_t address)
{
	return address & ~image->target->host->mode_bits;
}

#endif
