/* SPDX-License-Identifier: MIT */
/* A guest that crashes a few calls deep. */
#ifndef GUEST_H
#define GUEST_H

#include <stdint.h>

#define GUEST_BASE  0xffffffff80000000 /* as in link.ld */
#define GUEST_CALLS 3

/* Its file begins with what a real guest would tell its host by a hypercall at boot. */
struct guest_header {
	uint64_t entry, text_start, text_end, eh_frame_start, eh_frame_end, table_start, table_end;
	uint64_t return_addresses[GUEST_CALLS]; /* the truth, innermost first */
};

/* Stores to @device, which the host does not provide. */
void guest_main(volatile uint32_t *device);

#endif
