/* SPDX-License-Identifier: MIT */
/* A linked ELF file, and its separate debug file if it has one. Addresses are of link time. */
#ifndef TOOLS_IMAGE_IMAGE_H
#define TOOLS_IMAGE_IMAGE_H

#include "../base/error.h"
#include "../base/ranges.h"
#include "../target/target.h"
#include "object.h"

#define IMAGE_ID_MAX 64

/* The symbols around the space for an embedded table. */
#define RESERVED_START "unspool_table"
#define RESERVED_END   "unspool_table_end"

/* A section that takes memory on the target. */
struct image_section {
	uint64_t start, end;
	const char *name;
	const uint8_t *bytes; /* NULL if the file holds none, as for .bss */
	uint64_t file_offset;
	bool code, writable;
};

/* A symbol in code. Its address has no Thumb bit. */
struct symbol {
	uint64_t start, end;
	const char *name; /* as in the file: see symbol_demangle() */
	bool function;	  /* STT_FUNC, and not just a label */
	bool global, weak;
	bool hidden; /* it was global in its object file, if not in the image */
	bool sized;  /* in image.functions, one that is not runs up to whatever follows it */
};

struct image {
	char *path;
	const struct target *target;
	uint64_t entry;	  /* virtual, with no Thumb bit; it may lie outside the code */
	bool relocatable; /* ET_DYN */

	/* The build ID or else a digest of all that is loaded, as a packed table carries it. */
	uint8_t id[IMAGE_ID_MAX];
	size_t id_size;
	bool has_build_id;

	/* Each array is sorted, and only @symbols may overlap. */
	GArray *sections;    /* struct image_section */
	GArray *code;	     /* struct range: executable sections, less the packed table */
	GArray *data;	     /* struct range: data within code, by mapping symbols and objects */
	GArray *a32, *thumb; /* struct range: code that symbols show to be in each set */
	GArray *symbols;     /* struct symbol: all in code, aliases and local labels included */
	GArray *functions;   /* struct symbol: the one name that each address goes by, if any */

	struct span cfi[CFI_KINDS], eh_frame_hdr;
	struct span extab;    /* .ARM.extab */
	struct span reserved; /* the space for an embedded packed table */

	const struct elf_file *elf; /* that of @file */
	struct object *file;
	struct object *debug_file; /* the separate one, if it was needed and found */
};

/* Debug files are sought beside @path and under /usr/lib/debug, never on the network. */
struct image *image_open(const char *path, GError **error);
/* With this debug file, unless it is NULL. */
struct image *image_open_with(const char *path, const char *debug_path, GError **error);
void image_close(struct image *image);

/* For g_autoptr(Image). */
typedef struct image Image;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Image, image_close)

/* The file's bytes at @address, and in @size how many follow in that section. Or NULL and 0. */
const uint8_t *image_bytes(const struct image *image, uint64_t address, size_t *size);

/* Any defined symbol, code or data. A global one wins over a local one. */
bool image_lookup(const struct image *image, const char *name, struct range *where);

/* The function that holds @address, or NULL. */
static inline const struct symbol *image_function(const struct image *image, uint64_t address)
{
	return ranges_find(image->functions, address);
}

/* A C++ or Rust name as people write it, or a copy of any other. To free. */
char *symbol_demangle(const char *name, bool parameters);

#endif
