/* SPDX-License-Identifier: MIT */
/* What a decoder found, in a form that is the same for the library's and the command's. */
#ifndef DECODERS_SUMMARY_H
#define DECODERS_SUMMARY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct summary {
	unsigned flow, length;
	uint32_t written;
	bool is_direct;
	uint64_t target;
	bool moves_sp; /* by a constant */
	int64_t sp_change;
};

typedef void library_decoder(const uint8_t *bytes, size_t size, uint64_t address, unsigned variant,
			     struct summary *summary);

/* This needs core/base/insn.h, in either of its forms. */
static inline void summarise(const struct insn *insn, unsigned sp, struct summary *summary)
{
	bool temp_is_sp = false;

	*summary = (struct summary){ .flow = insn->length ? insn->flow : FLOW_UNKNOWN,
				     .length = insn->length,
				     .written = insn->clobbers,
				     .is_direct = insn->via == REG_ZERO,
				     .target = insn->target };
	if (insn->flow == FLOW_CALL && insn->link < INSN_REGS)
		summary->written |= 1U << insn->link;
	for (const struct op *op = insn->ops; op < insn->ops + insn->op_count; op++) {
		bool adds_to_sp = op->kind == OP_SET && op->index == REG_ZERO &&
				  (op->base == sp || (op->base == REG_TEMP && temp_is_sp));

		if (op->kind == OP_STORE || op->kind == OP_COMPARE)
			continue;
		if (op->reg < INSN_REGS)
			summary->written |= 1U << op->reg;
		if (op->reg == REG_TEMP)
			temp_is_sp = adds_to_sp && !op->imm;
		if (op->reg == sp) {
			summary->moves_sp = adds_to_sp;
			summary->sp_change += op->imm;
		}
	}
	summary->moves_sp &= !(insn->clobbers >> sp % INSN_REGS & 1);
}

#endif
