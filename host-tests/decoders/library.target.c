// SPDX-License-Identifier: MIT
/* One architecture's decoder, as the library has it. */
#include TARGET_CORE

#include "summary.h"
#include "target/target.h"

library_decoder TARGET_SYMBOL(decode_in_library);

void TARGET_SYMBOL(decode_in_library)(const uint8_t *bytes, size_t size, uint64_t address,
				      unsigned variant, struct summary *summary)
{
	struct insn insn;

	insn_start(&insn, (unspool_addr)address);
	insn.variant = (uint8_t)variant;
	arch_decode(bytes, size, &insn);
	g_assert(insn.op_count <= MAX_OPS);
	summarise(&insn, COLUMN_SP, summary);
}
