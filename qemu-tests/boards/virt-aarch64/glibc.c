// SPDX-License-Identifier: MIT
/* As much start-up as glibc's string functions, snprintf and qsort need on a bare machine. */
#include "board.h"

#if BOARD_HAS_LIBC
#define TLS_HEADER_SIZE 16

struct indirect_function {
	uintptr_t *slot, type, (*resolve)(uintptr_t hwcap, const void *more);
};

extern const struct indirect_function iplt_start[], iplt_end[];
extern char tls_start[];
void start_libc(void);

/* memcpy and others are then called through the PLT. The one thread uses the TLS image itself. */
__attribute__((__used__)) void start_libc(void)
{
	SET_REGISTER("tpidr_el0", (uintptr_t)tls_start - TLS_HEADER_SIZE);
	for (const struct indirect_function *f = iplt_start; f < iplt_end; f++)
		*f->slot = f->resolve(0, NULL);
}
#endif
