// SPDX-License-Identifier: MIT
/*
 * A target that strips return addresses with an instruction records no mask. A signature takes the
 * bits that addresses leave over, so the addresses that are known bound it.
 */
#include "../target/host.h"
#include "core.h"

#define MIN_ADDRESS_BITS 32
#define MAX_ADDRESS_BITS 48

/* Above these bits, an address in either half only repeats its highest. */
static unsigned widen(unsigned bits, uint64_t address)
{
	while (bits < MAX_ADDRESS_BITS && address >> bits && ~address >> bits)
		bits++;
	return bits;
}

uint64_t crash_signature_mask(const struct crash *crash)
{
	unsigned bits = MIN_ADDRESS_BITS;

	if (crash->signature_mask || !crash->target->host->mask_note || crash->form != FORM_RECORD)
		return crash->signature_mask;
	for_each_in(struct crash_module, module, crash->modules) {
		bits = widen(widen(bits, module->start), module->end);
		if (module->build)
			for_each_in(struct range, code, module->build->image->code)
				bits = widen(widen(bits, code->start + module->bias),
					     code->end + module->bias);
	}
	for_each_task(task, crash)
		for_each_in(struct crash_frame, frame, task->frames)
			bits = widen(bits, frame->pc);
	return UINT64_MAX << bits;
}
