// SPDX-License-Identifier: MIT
/* Capstone 4 lacks RISC-V. This spells the instructions that prologues and epilogues are made of.
 */
#include <inttypes.h>

#include "riscv.h"

#define NAME(reg) \
	target->register_name((reg) == REG_ZERO ? 0 : (reg), (char[REGISTER_NAME_SIZE]){ 0 })

static char *transfer_text(const struct target *target, const struct insn *insn)
{
	bool links = insn->flow == FLOW_CALL;

	if (insn->via == REG_ZERO)
		return links ? g_strdup_printf("jal %s, %#" PRIx64, NAME(insn->link), insn->target)
			     : g_strdup_printf("j %#" PRIx64, insn->target);
	if (!links && insn->via == RA && !insn->target)
		return g_strdup("ret");
	return g_strdup_printf("jalr %s, %" PRId64 "(%s)", NAME(insn->link), (int64_t)insn->target,
			       NAME(insn->via));
}

static char *operation_text(const struct target *target, const struct op *op)
{
	bool access = op->kind == OP_LOAD || op->kind == OP_STORE;

	if (access && op->reg != REG_OTHER)
		return g_strdup_printf("%c%c%s %s, %" PRId64 "(%s)",
				       op->kind == OP_LOAD ? 'l' : 's',
				       "bhwd"[__builtin_ctz(ABS(op->size))],
				       op -> kind == OP_LOAD && op -> size > 0 && op
				       -> size < (int)target -> address_size ? "u" : "",
				       NAME(op->reg), op->imm, NAME(op->base));
	if ((op->kind != OP_SET && op->kind != OP_SUBTRACT) || op->shift)
		return NULL;
	if (op->index != REG_ZERO || op->kind == OP_SUBTRACT)
		return g_strdup_printf("%s %s, %s, %s", op->kind == OP_SET ? "add" : "sub",
				       NAME(op->reg), NAME(op->base), NAME(op->index));
	if (op->base == REG_ZERO)
		return g_strdup_printf("li %s, %" PRId64, NAME(op->reg), op->imm);
	return g_strdup_printf("addi %s, %s, %" PRId64, NAME(op->reg), NAME(op->base), op->imm);
}

char *riscv_text(const struct target *target, G_GNUC_UNUSED const uint8_t *bytes,
		 const struct insn *insn)
{
	if ((insn->flow == FLOW_JUMP || insn->flow == FLOW_CALL) && !insn->op_count)
		return transfer_text(target, insn);
	return insn->flow == FLOW_NEXT && insn->op_count == 1 ? operation_text(target, insn->ops)
							      : NULL;
}
