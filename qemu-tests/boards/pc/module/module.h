/* SPDX-License-Identifier: MIT */
/* A module that is linked apart from the kernel, at address 0, with frame pointers and CFI. */
#ifndef MODULE_H
#define MODULE_H

#include "truth.h"

/* Offsets from the start of the file, as link.ld writes them. */
struct module_header {
	uint64_t text_start, text_end, eh_frame_start, eh_frame_end, call, call_without_frame;
};

typedef void module_function(struct truth *truth, void (*callback)(void));

/* Each calls @callback from two frames down. The second has no CFI and no frame pointer. */
module_function module_call, module_call_without_frame;

#endif
