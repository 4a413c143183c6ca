/* SPDX-License-Identifier: MIT */
/* What is known about an image, as the macros that port/link/probe.h describes. */
#ifndef TOOLS_LINK_FACTS_H
#define TOOLS_LINK_FACTS_H

#include "../image/elf.h"
#include "words.h"

/* A fact with this value is left undefined. No later value is higher. */
#define FACT_UNKNOWN UINT64_MAX

struct fact {
	const char *name; /* less "UNSPOOL_" */
	uint64_t value;
	struct fact *next;
};

/* A line of port/link/describe.c. */
struct item {
	const char *kind, *name;
	uint64_t offset, size;
	uint64_t value; /* of a field, in the image that was last read */
};

struct facts {
	struct item *items;
	size_t item_count;

	struct fact *first;
	bool port_seen, port_varies;
	struct words unhandled;
};

/* A linked file with its symbols. */
struct linked {
	struct elf_file elf;
	struct elf_symbols symbols;
};

#define for_each_item(item, facts)                                                                 \
	for (struct item * (item) = (facts)->items; (item) < (facts)->items + (facts)->item_count; \
	     (item)++)

/* facts.c */

/* Takes the items from the assembly of describe.c. */
void facts_describe(struct facts *facts, const char *assembly);
void facts_raise(struct facts *facts, const char *name, uint64_t value);
uint64_t facts_value(const struct facts *facts, const char *name); /* 0 if there is none */
const struct item *facts_item(const struct facts *facts, const char *kind, const char *name);
char *facts_header(const struct facts *facts);

/* probe.c */

/* False unless the file is a linked ELF image with a symbol table. */
bool linked_read(struct linked *image, const char *path);

/* A word of initialised memory, as it will be once the image is relocated for a bias of 0. */
bool linked_word(const struct linked *image, uint64_t address, size_t size, uint64_t *value);

/* The linker script that goes with port/link/stub.c. */
char *probe_script(const struct facts *facts);
void probe_image(struct facts *facts, const struct linked *image);

/* A field that a linker script sets may differ from the probe's, so each link's is read. */
void probe_port(struct facts *facts, const struct linked *image);

/* vectors.c */
struct words unhandled_interrupts(const struct linked *image);

#endif
