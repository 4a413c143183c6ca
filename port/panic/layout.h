/* SPDX-License-Identifier: MIT */
/* What the linker knows about this image. */
#ifndef UNSPOOL_PORT_LAYOUT_H
#define UNSPOOL_PORT_LAYOUT_H

#include "port.h"

/* Link-time addresses, which no relocation touches. A 32-bit target uses the low halves. */
struct link_range {
	uint64_t start, end;
};

/* Written by port/ld/unspool-layout.ld. Without the fragment, only a zero @self exists. */
struct link_layout {
	uint64_t self;
	struct link_range text, eh_frame, eh_frame_hdr, debug_frame, exidx, extab, build_id_note;
};

extern HIDDEN const struct link_layout unspool_link_layout;

/* The space that port/table/reserve.S sets aside. Without it, an empty one. */
extern HIDDEN const char unspool_table[], unspool_table_end[];

#endif
