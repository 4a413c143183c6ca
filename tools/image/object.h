/* SPDX-License-Identifier: MIT */
/* An ELF file on disk: an image, its separate debug file, or a file of split DWARF. */
#ifndef TOOLS_IMAGE_OBJECT_H
#define TOOLS_IMAGE_OBJECT_H

#include "../base/error.h"
#include "../target/target.h"
#include "elf.h"

struct object {
	char *path;
	struct elf_file elf; /* empty unless @problem is ELF_OK */
	enum elf_problem problem;

	/* Private. */
	GBytes *bytes;
	GHashTable *inflated; /* GBytes, by the name of the section */
};

/* NULL if the file cannot be read. It need not be an ELF file. */
struct object *object_open(const char *path, GError **error);
void object_close(struct object *object);

/* For g_autoptr(Object). */
typedef struct object Object;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Object, object_close)

/*
 * Sets @span to a section's contents, inflated if they are compressed, or leaves it alone if there
 * is no such section. @object may be NULL. False if the section is damaged.
 */
bool object_contents(struct object *object, const char *name, struct span *span, GError **error);

/* Does the file have a section of debug information entries? */
bool has_dwarf(const struct elf_file *elf);

/* debug-file.c: the separate debug file of @image, or NULL. */
struct object *object_find_debug_file(const struct object *image);

/* The file in which dwz has put what @object shares with others, or NULL. */
struct object *object_find_supplement(const struct object *object);

#endif
