/* SPDX-License-Identifier: MIT */
/* QEMU's dumps have a note with each CPU's control registers, which is the same for both widths. */
#ifndef UNSPOOL_X86_HOST_NOTE_H
#define UNSPOOL_X86_HOST_NOTE_H

#include "../../tools/image/elf.h"

/* In QEMUCPUState, CR0 to CR4 follow a header, 18 registers and 10 segments. */
#define NOTE_AT_CR(n) (8 + 18 * 8 + 10 * 24 + 8 * (n))

static inline bool is_cpu_note(const struct elf_note *note)
{
	return g_str_equal(note->owner, "QEMU") && note->size >= NOTE_AT_CR(5);
}

static inline uint64_t noted_cr(const struct elf_note *note, unsigned number)
{
	return elf_number(note->bytes + NOTE_AT_CR(number), 8);
}

#endif
