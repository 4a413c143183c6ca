/* SPDX-License-Identifier: MIT */
/* What decoding asks of one architecture's core. */
#ifndef TOOLS_DECODE_MACHINE_H
#define TOOLS_DECODE_MACHINE_H

#include "crash.h"

#include "../../core/record/format.h"

struct parser_ops {
	/* Framing is the same for all architectures, so any can answer these two. */
	enum record_state (*find)(const uint8_t *bytes, size_t size, struct record_header *header);
	/* Which architecture wrote the record. False if it does not say. */
	bool (*identify)(const uint8_t *record, const struct record_header *header,
			 unsigned *elf_machine, unsigned *address_size);

	/* Fills in @crash from the first @intact bytes. False if those are malformed. */
	bool (*parse)(struct crash *crash, const uint8_t *record,
		      const struct record_header *header, size_t intact);
};

struct machine_ops {
	/*
	 * Walks from the registers of @from, and sets the frames and end of @to. If the walk passes
	 * an interrupt, @to also gets the registers of the last context that was interrupted.
	 */
	void (*walk)(const struct crash *crash, const struct crash_task *from,
		     struct crash_task *to);

	/* These read the code of @module's build. Any @padding stands for what that lacks. */
	bool (*sample)(const struct crash *crash, const struct crash_module *module,
		       const uint8_t *padding, uint32_t *crc);
	bool (*follows_call)(const struct crash *crash, const struct crash_module *module,
			     uint64_t pc);
};

const struct parser_ops *parser_of(const struct target *target);
const struct machine_ops *machine_of(const struct target *target);

#endif
