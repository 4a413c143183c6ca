// SPDX-License-Identifier: MIT
/* Calls an architecture's decoder, and spells what it found. */
#include <inttypes.h>
#include <string.h>

#include "host.h"
#include "isa.h"

const struct isa *isa_of(const struct image *image)
{
	const struct host *host = image->target->host;

	return host->choose_isa ? host->choose_isa(image->elf) : host->isa;
}

const struct isa *isa_at(const struct image *image, uint64_t address)
{
	const struct isa *isa = isa_of(image);

	if (!isa->variants)
		return isa;
	if (ranges_find(image->a32, address))
		return &isa->variants[VARIANT_A32];
	return &isa->variants[ranges_find(image->thumb, address) ? VARIANT_THUMB : VARIANT_UNKNOWN];
}

void isa_decode(const struct isa *isa, const uint8_t *bytes, size_t size, uint64_t address,
		bool predicated, struct insn *insn)
{
	memset(insn, 0, offsetof(struct insn, ops));
	insn_start(insn, address);
	insn->predicated = predicated;
	insn->variant = (uint8_t)isa->variant;
	insn->system_to = insn->system_from = REG_ZERO;
	if (size)
		isa->decode(bytes, size, insn);
	if (!insn->length || insn->flow == FLOW_UNKNOWN) {
		insn->flow = FLOW_UNKNOWN;
		insn->length = MAX(insn->length, 1);
		insn->op_count = 0;
	}
}

/* A temporary that is a copy of another register goes by that one's name. */
struct speller {
	const struct image *image;
	GString *text;
	unsigned temporary;
};

static void spell_register(const struct speller *speller, const char *before, unsigned reg)
{
	const struct target *target = speller->image->target;
	char name[REGISTER_NAME_SIZE];

	reg = reg == REG_TEMP ? speller->temporary : reg;
	g_string_append(speller->text, before);
	g_string_append(speller->text, reg < REG_TEMP	 ? target->register_name(reg, name)
				       : reg == REG_TEMP ? "tmp"
				       : reg == REG_ZERO ? "0"
							 : "?");
}

static void spell_sum(const struct speller *speller, const struct op *op)
{
	uint64_t magnitude = op->imm < 0 ? -(uint64_t)op->imm : (uint64_t)op->imm;

	if (op->base == REG_ZERO && op->index == REG_ZERO) {
		g_string_append_printf(speller->text, "%s%#" PRIx64, op->imm < 0 ? "-" : "",
				       magnitude);
		return;
	}
	spell_register(speller, "", op->base);
	if (op->index != REG_ZERO)
		spell_register(speller, op->kind == OP_SUBTRACT ? " - " : " + ", op->index);
	if (op->shift)
		g_string_append_printf(speller->text, " * %" PRIu64, BIT(op->shift));
	if (op->imm)
		g_string_append_printf(speller->text, " %c %" PRIu64, op->imm < 0 ? '-' : '+',
				       magnitude);
}

static void spell_op(struct speller *speller, const struct op *op)
{
	GString *text = speller->text;

	if (op->kind == OP_COMPARE || (op->reg == REG_ZERO && op->kind != OP_STORE))
		return;
	if (op->reg == REG_TEMP && op->kind == OP_SET && op->index == REG_ZERO && !op->imm) {
		speller->temporary = op->base;
		return;
	}
	g_string_append(text, text->len ? "; " : "");
	if (op->kind == OP_STORE) {
		g_string_append_c(text, '[');
		spell_sum(speller, op);
		spell_register(speller, "] = ", op->reg);
		return;
	}
	spell_register(speller, "", op->reg);
	g_string_append(text, op->kind == OP_LOAD ? " = [" : " = ");
	if (op->kind <= OP_SUBTRACT || op->kind == OP_LOAD)
		spell_sum(speller, op);
	else
		spell_register(speller, op->kind == OP_EXTEND ? "low bytes of " : "", op->base);
	if (op->kind == OP_LOAD)
		g_string_append_c(text, ']');
	else if (op->kind == OP_AND)
		g_string_append_printf(text, " & %" PRId64, op->imm);
	else if (op->kind == OP_SHIFT_RIGHT)
		g_string_append_printf(text, " >> %u", op->shift);
}

char *isa_text(const struct image *image, const uint8_t *bytes, const struct insn *insn)
{
	const struct isa *isa = isa_of(image);
	struct speller speller = { image, NULL, REG_TEMP };
	struct op to = { .base = insn->via, .index = REG_ZERO, .imm = (int64_t)insn->target };

	if (isa->text)
		return isa->text(bytes, insn);
	speller.text = g_string_new(NULL);
	for (unsigned i = 0; i < insn->op_count; i++)
		spell_op(&speller, &insn->ops[i]);
	for (unsigned reg = 0; reg < isa->registers; reg++)
		if (insn->clobbers & BIT(reg))
			spell_op(&speller,
				 &(struct op){ .reg = reg, .base = REG_OTHER, .index = REG_ZERO });
	if (insn->flow == FLOW_BRANCH || insn->flow == FLOW_JUMP || insn->flow == FLOW_CALL) {
		g_string_append_printf(speller.text, "%s%s ", speller.text->len ? "; " : "",
				       insn->flow == FLOW_CALL	 ? "call"
				       : insn->flow == FLOW_JUMP ? "jump to"
								 : "branch to");
		spell_sum(&speller, &to);
	}
	return g_string_free(speller.text, !speller.text->len);
}
