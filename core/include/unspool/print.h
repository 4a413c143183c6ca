/* SPDX-License-Identifier: MIT */
/* Traces as text, with no printf and no buffer. */
#ifndef UNSPOOL_PRINT_H
#define UNSPOOL_PRINT_H

#include <unspool/walk.h>

/* Receives text in pieces, with no terminator. Lines end in '\n'. */
struct unspool_writer {
	void (*write)(void *context, const char *text, size_t size);
	void *context;
};

/* Why the processor trapped. Each architecture's <unspool/trap.h> says what the fields hold. */
struct unspool_cause {
	unspool_addr code, detail, address, extra;
};

/* Walks from @regs and prints each frame as it is found, then why the walk ended. */
UNSPOOL_API struct unspool_end unspool_print(const struct unspool_writer *writer,
					     const struct unspool_space *space,
					     const struct unspool_regs *regs,
					     const struct unspool_options *options);

/* One line, with its newline. @options may be NULL. */
UNSPOOL_API void unspool_print_frame(const struct unspool_writer *writer,
				     const struct unspool_frame *frame,
				     const struct unspool_options *options);

/* The "end:" line. */
UNSPOOL_API void unspool_print_end(const struct unspool_writer *writer, struct unspool_end end);

/* Every register that is set, a few to a line. */
UNSPOOL_API void unspool_print_regs(const struct unspool_writer *writer,
				    const struct unspool_regs *regs);

/* The line that ties addresses to an ELF file: name, build ID and load address. */
UNSPOOL_API void unspool_print_module(const struct unspool_writer *writer,
				      const struct unspool_module *module);

/* The cause in words, with no newline. */
UNSPOOL_API void unspool_print_cause(const struct unspool_writer *writer,
				     const struct unspool_cause *cause);

/* The pieces that all of the above is made of, for ports that add lines of their own. */
UNSPOOL_API void unspool_put(const struct unspool_writer *writer, const char *text);
UNSPOOL_API void unspool_put_decimal(const struct unspool_writer *writer, unspool_addr value);
/* At least @digits of them, with no prefix. */
UNSPOOL_API void unspool_put_hex(const struct unspool_writer *writer, unspool_addr value,
				 unsigned digits);
/* Text that a crash may have damaged: at most 200 bytes, with '?' for control codes. */
UNSPOOL_API void unspool_put_untrusted(const struct unspool_writer *writer, const char *text);

#endif
