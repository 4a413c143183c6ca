/* SPDX-License-Identifier: MIT */
/* Linux's struct elf_prstatus, in which GDB and QEMU keep a thread's registers on any system. */
#ifndef TOOLS_DECODE_PRSTATUS_H
#define TOOLS_DECODE_PRSTATUS_H

#include "../target/host.h"

#define PRSTATUS_AT_SIGNAL 12

struct prstatus_layout {
	size_t size, at_pid, at_registers;
	unsigned count;
	const uint16_t *numbers; /* of each word, in DWARF's terms */
};

struct prstatus_layout prstatus_layout(const struct target *target);

#endif
