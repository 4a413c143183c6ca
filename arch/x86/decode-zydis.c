// SPDX-License-Identifier: MIT
/*
 * The host's decoder for x86. Zydis lists all that an instruction writes, so only those that are
 * followed are named here.
 */
#include <Zydis/Zydis.h>

#include "../../tools/target/isa.h"
#include "decode.h"

#define WORD	     UNSPOOL_ADDR_SIZE
#define MACHINE_MODE (WORD == 8 ? ZYDIS_MACHINE_MODE_LONG_64 : ZYDIS_MACHINE_MODE_LEGACY_32)
#define STACK_WIDTH  (WORD == 8 ? ZYDIS_STACK_WIDTH_64 : ZYDIS_STACK_WIDTH_32)

#define RSP UNSPOOL_REG_SP
#define RBP UNSPOOL_REG_FP

struct decoded {
	ZydisDecodedInstruction about;
	ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
};

/* The general register that @reg is part of. */
static unsigned general(ZydisRegister reg)
{
	unsigned number;

	if (reg == ZYDIS_REGISTER_NONE)
		return REG_ZERO;
	number = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, reg) -
		 ZYDIS_REGISTER_RAX;
	return number < 16 ? x86_column(number) : REG_OTHER;
}

/* The register whose low bytes an operand is. */
static unsigned low_part(const ZydisDecodedOperand *operand)
{
	ZydisRegister reg = operand->reg.value;

	if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER ||
	    (reg >= ZYDIS_REGISTER_AH && reg <= ZYDIS_REGISTER_BH))
		return REG_OTHER;
	return general(reg);
}

static int size_of(const ZydisDecodedOperand *operand)
{
	return operand->size / 8;
}

static void emit_address(struct insn *insn, enum op_kind kind, unsigned reg,
			 const struct decoded *decoded, const ZydisDecodedOperand *operand,
			 int size)
{
	const ZydisDecodedOperandMem *memory = &operand->mem;
	struct op *op = emit(insn, reg, general(memory->base), memory->disp.value, kind);
	bool segmented =
		memory->segment == ZYDIS_REGISTER_FS || memory->segment == ZYDIS_REGISTER_GS;

	op->size = (int16_t)size;
	set_index(op, general(memory->index), memory->scale ? __builtin_ctz(memory->scale) : 0);
	if (segmented || decoded->about.address_width != 8 * WORD) {
		op->base = REG_OTHER;
	} else if (memory->base == ZYDIS_REGISTER_RIP) {
		op->base = REG_ZERO;
		op->imm = (int64_t)(insn->address + insn->length + op->imm);
	}
}

/* Returns a register that holds an operand, extended from @size bytes. */
static unsigned fetch(struct insn *insn, const struct decoded *decoded, unsigned number, int size)
{
	const ZydisDecodedOperand *operand = &decoded->operands[number];

	if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
		emit_address(insn, OP_LOAD, REG_TEMP, decoded, operand, size);
	else if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
		emit_constant(insn, REG_TEMP, operand->imm.value.u);
	else if (size == WORD)
		return low_part(operand);
	else
		emit_extend(insn, REG_TEMP, low_part(operand), size);
	return REG_TEMP;
}

/* Writes @from to an operand. */
static void put(struct insn *insn, const struct decoded *decoded, unsigned number, unsigned from)
{
	const ZydisDecodedOperand *operand = &decoded->operands[number];

	if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
		emit_address(insn, OP_STORE, from, decoded, operand, size_of(operand));
	else if (size_of(operand) >= 4 && from != REG_OTHER)
		emit_extend(insn, general(operand->reg.value), from, size_of(operand));
	else
		clobber(insn, general(operand->reg.value));
}

static void put_unknown(struct insn *insn, const struct decoded *decoded)
{
	for (unsigned i = 0; i < decoded->about.operand_count; i++)
		if (decoded->operands[i].actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
			put(insn, decoded, i, REG_OTHER);
}

static void push(struct insn *insn, unsigned reg, int size)
{
	emit_access(insn, false, reg, RSP, -size, size);
	emit_add(insn, RSP, RSP, -size);
}

static void pop(struct insn *insn, unsigned reg, int size)
{
	emit_access(insn, true, reg, RSP, 0, size);
	emit_add(insn, RSP, RSP, size);
}

/* The words of pusha are in the order of the columns, and popa skips that of SP. */
static void move_all(struct insn *insn, bool pops)
{
	enum {
		COUNT = 8
	};

	for (unsigned reg = 0; reg < COUNT; reg++)
		if (!pops || reg != RSP)
			emit_access(insn, pops, reg, RSP,
				    ((pops ? COUNT : 0) - 1 - (int)reg) * WORD, WORD);
	emit_add(insn, RSP, RSP, (pops ? COUNT : -COUNT) * WORD);
	insn->saves_all = !pops;
}

/* Those with a register as their first operand. */
static void arithmetic(struct insn *insn, const struct decoded *decoded)
{
	const ZydisDecodedOperand *second = &decoded->operands[1];
	ZydisMnemonic mnemonic = decoded->about.mnemonic;
	unsigned reg = low_part(&decoded->operands[0]);
	int size = size_of(&decoded->operands[0]);

	if (mnemonic == ZYDIS_MNEMONIC_ADD || mnemonic == ZYDIS_MNEMONIC_SUB)
		emit_sum(insn, mnemonic == ZYDIS_MNEMONIC_SUB, REG_TEMP, reg,
			 fetch(insn, decoded, 1, size), 0);
	else if (second->type != ZYDIS_OPERAND_TYPE_IMMEDIATE)
		emit_add(insn, REG_TEMP, REG_OTHER, 0);
	else if (mnemonic == ZYDIS_MNEMONIC_AND)
		emit(insn, REG_TEMP, reg, second->imm.value.s, OP_AND);
	else
		emit_shift_left(insn, REG_TEMP, reg, second->imm.value.u % (size == 8 ? 64 : 32));
	put(insn, decoded, 0, REG_TEMP);
}

/* Adding zero, or "or $0", is how compilers spell a fence or probe the stack. */
static bool changes_nothing(const struct decoded *decoded)
{
	const ZydisDecodedOperand *operands = decoded->operands;
	ZydisMnemonic mnemonic = decoded->about.mnemonic;

	return (mnemonic == ZYDIS_MNEMONIC_ADD || mnemonic == ZYDIS_MNEMONIC_OR ||
		mnemonic == ZYDIS_MNEMONIC_SHL) &&
	       operands[0].type == ZYDIS_OPERAND_TYPE_MEMORY &&
	       operands[1].type == ZYDIS_OPERAND_TYPE_IMMEDIATE && !operands[1].imm.value.u;
}

static void exchange(struct insn *insn, const struct decoded *decoded)
{
	unsigned second = low_part(&decoded->operands[1]);

	if (size_of(&decoded->operands[0]) != WORD || second == REG_OTHER) {
		put_unknown(insn, decoded);
		return;
	}
	emit_add(insn, REG_TEMP, fetch(insn, decoded, 0, WORD), 0);
	put(insn, decoded, 0, second);
	put(insn, decoded, 1, REG_TEMP);
}

static void data(struct insn *insn, const struct decoded *decoded)
{
	const ZydisDecodedOperand *operands = decoded->operands;
	int width = decoded->about.operand_width / 8;

	switch (decoded->about.mnemonic) {
	case ZYDIS_MNEMONIC_MOV:
	case ZYDIS_MNEMONIC_MOVZX:
		put(insn, decoded, 0, fetch(insn, decoded, 1, size_of(&operands[1])));
		break;
	case ZYDIS_MNEMONIC_MOVSX:
	case ZYDIS_MNEMONIC_MOVSXD:
	case ZYDIS_MNEMONIC_CDQE:
		put(insn, decoded, 0, fetch(insn, decoded, 1, -size_of(&operands[1])));
		break;
	case ZYDIS_MNEMONIC_LEA:
		emit_address(insn, OP_SET, REG_TEMP, decoded, &operands[1], 0);
		put(insn, decoded, 0, REG_TEMP);
		break;
	case ZYDIS_MNEMONIC_ADD:
	case ZYDIS_MNEMONIC_SUB:
	case ZYDIS_MNEMONIC_AND:
	case ZYDIS_MNEMONIC_SHL:
		arithmetic(insn, decoded);
		break;
	case ZYDIS_MNEMONIC_CMP:
		emit_compare(insn, low_part(&operands[0]),
			     fetch(insn, decoded, 1, size_of(&operands[1])), 0);
		break;
	case ZYDIS_MNEMONIC_XCHG:
		exchange(insn, decoded);
		break;
	case ZYDIS_MNEMONIC_PUSH:
		push(insn, fetch(insn, decoded, 0, width), width);
		break;
	case ZYDIS_MNEMONIC_POP:
		pop(insn, REG_TEMP, width);
		put(insn, decoded, 0, REG_TEMP);
		break;
	case ZYDIS_MNEMONIC_PUSHF:
	case ZYDIS_MNEMONIC_PUSHFD:
	case ZYDIS_MNEMONIC_PUSHFQ:
		push(insn, REG_OTHER, width);
		break;
	case ZYDIS_MNEMONIC_POPF:
	case ZYDIS_MNEMONIC_POPFD:
	case ZYDIS_MNEMONIC_POPFQ:
		pop(insn, REG_OTHER, width);
		break;
	case ZYDIS_MNEMONIC_PUSHAD:
	case ZYDIS_MNEMONIC_POPAD:
		move_all(insn, decoded->about.mnemonic == ZYDIS_MNEMONIC_POPAD);
		break;
	case ZYDIS_MNEMONIC_LEAVE:
		emit_add(insn, RSP, RBP, 0);
		pop(insn, width == WORD ? RBP : REG_OTHER, width);
		break;
	case ZYDIS_MNEMONIC_ENTER:
		push(insn, RBP, WORD);
		emit_add(insn, RBP, RSP, 0);
		emit_add(insn, RSP, RSP, -operands[0].imm.value.s);
		if (operands[1].imm.value.u || width != WORD)
			insn->flow = FLOW_UNKNOWN;
		break;
	default:
		put_unknown(insn, decoded);
	}
}

static enum condition condition_of(ZydisMnemonic mnemonic)
{
	switch (mnemonic) {
	case ZYDIS_MNEMONIC_JZ:
		return IF_EQUAL;
	case ZYDIS_MNEMONIC_JNZ:
		return IF_NOT_EQUAL;
	case ZYDIS_MNEMONIC_JB:
		return IF_BELOW;
	case ZYDIS_MNEMONIC_JNB:
		return IF_NOT_BELOW;
	case ZYDIS_MNEMONIC_JNBE:
		return IF_ABOVE;
	case ZYDIS_MNEMONIC_JBE:
		return IF_NOT_ABOVE;
	default:
		return IF_OTHER;
	}
}

static void transfer(struct insn *insn, const struct decoded *decoded, enum flow flow)
{
	const ZydisDecodedOperand *operand = &decoded->operands[0];

	if (decoded->about.meta.branch_type == ZYDIS_BRANCH_TYPE_FAR)
		insn->flow = FLOW_UNKNOWN;
	else if (!decoded->about.operand_count_visible) /* xend */
		put_unknown(insn, decoded);
	else if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
		go_by(insn, flow, insn->length + operand->imm.value.s);
	else
		go_via(insn, flow, fetch(insn, decoded, 0, WORD));
}

static void leave(struct insn *insn, const struct decoded *decoded)
{
	if (decoded->about.mnemonic == (WORD == 8 ? ZYDIS_MNEMONIC_IRETQ : ZYDIS_MNEMONIC_IRETD)) {
		insn->flow = FLOW_TRAP_RETURN;
	} else if (decoded->about.meta.branch_type == ZYDIS_BRANCH_TYPE_NEAR) {
		pop(insn, REG_TEMP, WORD);
		if (decoded->about.operand_count_visible)
			emit_add(insn, RSP, RSP, decoded->operands[0].imm.value.s);
		go_via(insn, FLOW_JUMP, REG_TEMP);
	} else {
		insn->flow = FLOW_UNKNOWN;
	}
}

static enum flow special_flow(const ZydisDecodedInstruction *about)
{
	switch (about->mnemonic) {
	case ZYDIS_MNEMONIC_UD0:
	case ZYDIS_MNEMONIC_UD1:
	case ZYDIS_MNEMONIC_UD2:
		return FLOW_STOP;
	case ZYDIS_MNEMONIC_HLT:
	case ZYDIS_MNEMONIC_INT:
	case ZYDIS_MNEMONIC_INT1:
	case ZYDIS_MNEMONIC_INT3:
	case ZYDIS_MNEMONIC_SYSCALL:
	case ZYDIS_MNEMONIC_XABORT:
		return FLOW_PAUSE;
	case ZYDIS_MNEMONIC_SYSRET:
	case ZYDIS_MNEMONIC_SYSEXIT:
	case ZYDIS_MNEMONIC_SYSENTER:
		return FLOW_UNKNOWN;
	default:
		return FLOW_NEXT;
	}
}

static bool decode_fully(const uint8_t *bytes, size_t size, struct decoded *decoded)
{
	ZydisDecoderContext context;
	ZydisDecoder decoder;

	ZydisDecoderInit(&decoder, MACHINE_MODE, STACK_WIDTH);
	return ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&decoder, &context, bytes, size,
							  &decoded->about)) &&
	       ZYAN_SUCCESS(ZydisDecoderDecodeOperands(&decoder, &context, &decoded->about,
						       decoded->operands,
						       decoded->about.operand_count));
}

static void decode_with_zydis(const uint8_t *bytes, size_t size, struct insn *insn)
{
	struct decoded decoded;
	const ZydisDecodedInstruction *about = &decoded.about;

	if (!decode_fully(bytes, size, &decoded))
		return;
	insn->length = about->length;
	insn->sets_flags =
		about->cpu_flags && (about->cpu_flags->modified | about->cpu_flags->set_0);
	insn->flow = special_flow(about);
	insn->pads =
		about->mnemonic == ZYDIS_MNEMONIC_NOP || about->mnemonic == ZYDIS_MNEMONIC_INT3;
	if (about->mnemonic == ZYDIS_MNEMONIC_SYSCALL || about->mnemonic == ZYDIS_MNEMONIC_INT)
		insn->clobbers = BIT(x86_column(X86_AX)) | BIT(x86_column(X86_CX)) |
				 (WORD == 8 ? BIT(X86_R11) : 0);
	if (insn->flow != FLOW_NEXT || changes_nothing(&decoded))
		return;

	switch (about->meta.category) {
	case ZYDIS_CATEGORY_COND_BR:
		put_unknown(insn, &decoded); /* loop counts down, and xbegin gives a status */
		transfer(insn, &decoded, FLOW_BRANCH);
		insn->condition = condition_of(about->mnemonic);
		break;
	case ZYDIS_CATEGORY_UNCOND_BR:
		transfer(insn, &decoded, FLOW_JUMP);
		break;
	case ZYDIS_CATEGORY_CALL:
		transfer(insn, &decoded, FLOW_CALL);
		break;
	case ZYDIS_CATEGORY_STRINGOP:
	case ZYDIS_CATEGORY_IOSTRINGOP:
		/* Zydis 4.0 leaves out the pointers that cmps, scas, ins and outs advance. */
		put_unknown(insn, &decoded);
		insn->clobbers |= BIT(x86_column(X86_SI)) | BIT(x86_column(X86_DI));
		break;
	case ZYDIS_CATEGORY_RET:
		leave(insn, &decoded);
		break;
	default:
		data(insn, &decoded);
	}
}

static char *spell(const uint8_t *bytes, const struct insn *insn)
{
	ZydisDisassembledInstruction found;

	if (!ZYAN_SUCCESS(
		    ZydisDisassembleATT(MACHINE_MODE, insn->address, bytes, insn->length, &found)))
		return NULL;
	return g_strdup(found.text);
}
