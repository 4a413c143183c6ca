/* SPDX-License-Identifier: MIT */
/* What a packed table knows beyond rules: where its image is, and what its functions are called. */
#ifndef UNSPOOL_SYMBOL_H
#define UNSPOOL_SYMBOL_H

#include <unspool/print.h>

/*
 * Completes @module from its .packed: the bias, if the table was embedded, and the build ID and
 * text, if they are empty. A table that cannot be used changes nothing, and walks then say why.
 */
UNSPOOL_API void unspool_packed_attach(struct unspool_module *module);

/* Holds any name, with its terminator. */
#define UNSPOOL_NAME_SIZE 256

struct unspool_symbol_info {
	unspool_addr start; /* the run-time address of the function */
	uint32_t offset;    /* of the address that was asked for */
	uint32_t size;
	uint32_t name_length; /* before it was cut to fit */
};

/*
 * Names the function that holds @address; for a frame, give its call_site. The name is cut to
 * fit @name_size bytes with its terminator. Returns false, with an empty name, if the address
 * is in no function or the table has no names. @name may be NULL if @name_size is 0, and @info
 * may be NULL.
 */
UNSPOOL_API bool unspool_symbol(const struct unspool_module *module, unspool_addr address,
				char *name, size_t name_size, struct unspool_symbol_info *info);

/*
 * Writes "name+0x12/0x40" for the function that holds @call_site, with the offset of @pc.
 * Returns false, having written nothing, if it has no name.
 */
UNSPOOL_API bool unspool_print_symbol(const struct unspool_writer *writer,
				      const struct unspool_module *module, unspool_addr pc,
				      unspool_addr call_site);

#endif
