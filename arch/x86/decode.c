// SPDX-License-Identifier: MIT
/*
 * The library's decoder for x86: Intel SDM volume 2, appendix A. It knows the instructions that
 * kernels are made of. Those with a VEX prefix or a three-byte opcode are unknown to it.
 */
#include "../../core/base/idiom.h"
#include "decode.h"

#define X86_64	 (UNSPOOL_ADDR_SIZE == 8)
#define X86_WORD UNSPOOL_ADDR_SIZE

/*
 * The opcode maps, with a letter for what follows each opcode and for what it may write besides
 * ax, cx and dx. A capital letter adds an immediate byte.
 *
 *	a  nothing		n  ModRM, and writes neither operand	p  it is a prefix
 *	z  an immediate word	r  ModRM, and writes reg		?  it is unknown
 *	o  writes the register	m  ModRM, and writes r/m
 *	   in its low bits	x  ModRM, and writes both
 *	s  writes si and di	g  as m, but reg is part of the opcode
 */
static const char x86_maps[] = "mmrrAz??mmrrAz??" /* 00 */
			       "mmrrAz??mmrrAz??"
			       "mmrrAzp?mmrrAzp?"
			       "mmrrAzp?nnnnAzp?"
			       "oooooooooooooooo" /* 40 */
			       "aaaaaaaaaaaaaaaa"
			       "???rppp?zrARssss"
			       "AAAAAAAAAAAAAAAA"
			       "Gg?Gnnxxmmrrmrng" /* 80 */
			       "ooooooooaa?aaaaa"
			       "????ssssAzssssss"
			       "OOOOOOOOoooooooo"
			       "MMaa??Gg?a??aA?a" /* c0 */
			       "mmmm???annnnnnnn"
			       "AAAAAAAAzz?Aaaaa"
			       "pappaaggaaaaaagg"
			       "mnrr?aa?aa?a?n??" /* 0f 00 */
			       "nnnnnnnnnnnnnnmn"
			       "mmnn????nnnnrrnn"
			       "aaaa????????????"
			       "rrrrrrrrrrrrrrrr" /* 0f 40 */
			       "rnnnnnnnnnnnnnnn"
			       "nnnnnnnnnnnnnnnn"
			       "NNNNnnna????nnmn"
			       "zzzzzzzzzzzzzzzz" /* 0f 80 */
			       "mmmmmmmmmmmmmmmm"
			       "??anMm?????mMmmr"
			       "mmrmrrrrrnMmrrrr"
			       "xxNnNRNmoooooooo" /* 0f c0 */
			       "nnnnnnnrnnnnnnnn"
			       "nnnnnnnnnnnnnnnn"
			       "nnnnnnnnnnnnnnnn";

struct x86_fields {
	unsigned opcode; /* plus 0x100 after 0f */
	unsigned rex;
	unsigned size;	  /* of its operands, unless they are bytes */
	unsigned reg, rm; /* as encoded; @rm is REG_OTHER for memory */
	unsigned base, index, shift;
	insn_imm displacement, imm;
	bool is_relative; /* its displacement counts from the next instruction */
	const uint8_t *bytes;
	size_t at, end;
};

/* Reading past the end gives zero, and is noticed afterwards. */
static insn_imm x86_take(struct x86_fields *f, unsigned size)
{
	insn_addr value = 0;
	unsigned unused = WORD_BITS - 8 * size;

	for (unsigned n = 0; n < size; n++, f->at++)
		if (f->at < f->end)
			value |= (insn_addr)f->bytes[f->at] << 8 * n;
	return size ? (insn_imm)(value << unused) >> unused : 0;
}

static unsigned x86_byte(struct x86_fields *f)
{
	return (uint8_t)x86_take(f, 1);
}

static unsigned x86_extended(const struct x86_fields *f, unsigned field, unsigned rex_bit)
{
	return (field & 7) | (f->rex & rex_bit ? 8 : 0);
}

static void x86_take_modrm(struct x86_fields *f, bool is_segmented)
{
	unsigned modrm = x86_byte(f), mod = modrm >> 6, base = modrm;

	f->reg = x86_extended(f, modrm >> 3, REX_R);
	/* Moves of control and debug registers ignore mod. */
	if (mod == 3 || matches(f->opcode, 0x1fc, 0x120)) {
		f->rm = x86_extended(f, modrm, REX_B);
		return;
	}
	if ((modrm & 7) == X86_SP) {
		base = x86_byte(f);
		f->shift = base >> 6;
		if (x86_extended(f, base >> 3, REX_X) != X86_SP)
			f->index = x86_column(x86_extended(f, base >> 3, REX_X));
	}
	if (mod || (base & 7) != X86_BP)
		f->base = x86_column(x86_extended(f, base, REX_B));
	f->is_relative = X86_64 && matches(modrm, 0xc7, X86_BP);
	f->displacement = x86_take(f, mod == 1 ? 1 : mod || f->base == REG_ZERO ? 4 : 0);
	if (is_segmented)
		f->base = REG_OTHER;
}

/* Returns the opcode's letter, in lower case. */
static char x86_take_fields(struct x86_fields *f)
{
	bool is_segmented = false;
	unsigned imm_size = 0, opcode;
	char letter;

	f->size = 4;
	do {
		f->rex = 0;
		opcode = x86_byte(f);
		if (X86_64 && opcode >> 4 == 4) {
			f->rex = opcode;
			opcode = x86_byte(f);
		}
		f->size = opcode == 0x66 ? 2 : f->size;
		is_segmented |= opcode >> 1 == 0x64 >> 1;
	} while (x86_maps[opcode] == 'p');
	if (X86_64 ? opcode >> 4 == 4 : opcode == 0x63) /* a second REX; arpl */
		return '?';
	f->opcode = opcode = opcode == 0x0f ? 0x100 + x86_byte(f) : opcode;
	f->size = f->rex & REX_W ? 8 : f->size;
	letter = (char)(x86_maps[opcode] | 0x20);
	f->rm = letter == 'o' ? x86_extended(f, opcode, REX_B) : REG_OTHER;
	f->base = f->index = REG_ZERO;
	f->reg = f->shift = 0;
	f->displacement = 0;
	f->is_relative = false;
	if (letter == 'n' || letter == 'r' || letter == 'm' || letter == 'x' || letter == 'g')
		x86_take_modrm(f, is_segmented);

	if (letter != x86_maps[opcode] || (opcode == 0xf6 && f->reg % 8 < 2))
		imm_size = 1;
	else if (opcode == 0xc2 || opcode >> 3 == 0xb8 >> 3)
		imm_size = opcode == 0xc2 ? 2 : f->size;
	else if (letter == 'z' || opcode == 0x69 || opcode == 0x81 || opcode == 0xc7 ||
		 (opcode == 0xf7 && f->reg % 8 < 2))
		imm_size = f->size == 2 ? 2 : 4;
	f->imm = x86_take(f, imm_size);
	return letter;
}

/* An operation on the r/m operand. If that is a register, a load or a store is a move. */
static void x86_operate(const struct x86_fields *f, struct insn *insn, enum op_kind kind,
			unsigned reg)
{
	insn_addr offset = (insn_addr)f->displacement;
	struct op *op;

	if (f->rm != REG_OTHER) {
		emit_add(insn, kind == OP_STORE ? x86_column(f->rm) : reg,
			 kind == OP_STORE ? reg : x86_column(f->rm), 0);
		return;
	}
	op = emit(insn, reg, f->base,
		  (insn_imm)(offset + (f->is_relative ? insn->address + insn->length : 0)), kind);
	set_index(op, f->index, f->shift);
	op->size = X86_WORD;
}

static void x86_move_stack(struct insn *insn, bool pops, unsigned reg, insn_imm more)
{
	/* "pop %rsp" keeps what it loads. */
	emit_access(insn, pops, reg, UNSPOOL_REG_SP, pops ? 0 : -X86_WORD, X86_WORD);
	if (!pops || reg != UNSPOOL_REG_SP)
		emit_add(insn, UNSPOOL_REG_SP, UNSPOOL_REG_SP, pops ? X86_WORD + more : -X86_WORD);
}

/* Those that move the PC or use the stack. Returns false for any other. */
static bool x86_transfer(const struct x86_fields *f, struct insn *insn)
{
	unsigned opcode = f->opcode, extension = f->reg % 8;

	if (opcode >> 4 == 5) {
		x86_move_stack(insn, opcode & 8, x86_column(x86_extended(f, opcode, REX_B)), 0);
	} else if (opcode == 0x68 || opcode == 0x6a || opcode >> 1 == 0x9c >> 1) { /* pushf, popf */
		x86_move_stack(insn, opcode == 0x9d, REG_OTHER, 0);
	} else if (opcode == 0xc9) { /* leave */
		emit_add(insn, UNSPOOL_REG_SP, UNSPOOL_REG_FP, 0);
		x86_move_stack(insn, true, UNSPOOL_REG_FP, 0);
	} else if (opcode >> 1 == 0xc2 >> 1) {
		x86_move_stack(insn, true, REG_TEMP, f->imm & 0xffff);
		go_via(insn, FLOW_JUMP, REG_TEMP);
	} else if (opcode >> 4 == 7 || opcode >> 4 == 0x18 || opcode >> 2 == 0xe0 >> 2) {
		go_by(insn, FLOW_BRANCH, insn->length + f->imm);
		clobber(insn, x86_column(X86_CX));
	} else if (!X86_64 && opcode == 0xe8 && !f->imm) { /* how clang reads the PC */
		x86_move_stack(insn, false, REG_OTHER, 0);
	} else if (opcode >> 2 == 0xe8 >> 2) {
		go_by(insn, opcode == 0xe8 ? FLOW_CALL : FLOW_JUMP, insn->length + f->imm);
	} else if (opcode == 0xff && extension >= 2) {
		x86_operate(f, insn, OP_LOAD, REG_TEMP);
		if (extension == 6)
			x86_move_stack(insn, false, REG_TEMP, 0);
		else
			go_via(insn,
			       extension % 2	? FLOW_UNKNOWN
			       : extension == 2 ? FLOW_CALL
						: FLOW_JUMP,
			       REG_TEMP);
	} else if (opcode == 0x8f) {
		x86_move_stack(insn, true, f->rm == REG_OTHER ? REG_OTHER : x86_column(f->rm), 0);
		insn->flow = extension ? FLOW_UNKNOWN : FLOW_NEXT;
	} else {
		return false;
	}
	if (f->size == 2)
		insn->flow = FLOW_UNKNOWN;
	return true;
}

/* Without REX, the numbers of sp, bp, si and di name the second bytes of ax, cx, dx and bx. */
static void x86_clobber(const struct x86_fields *f, struct insn *insn, unsigned number)
{
	unsigned opcode = f->opcode;
	bool is_byte = opcode >> 4 == 0x19 || opcode >> 3 == 0xb0 >> 3 || opcode == 0x1b0 ||
		       opcode == 0x1c0 ||
		       (!(opcode & 1) && opcode != 0x8c &&
			(opcode < 0x40 || opcode >> 4 == 8 || (opcode >= 0xc0 && opcode < 0x100)));

	if (number != REG_OTHER)
		clobber(insn, x86_column(is_byte && !f->rex ? number & 3 : number));
}

static void x86_compute(const struct x86_fields *f, char letter, struct insn *insn)
{
	enum {
		ADD,
		AND = 4,
		SUB,
		CMP = 7
	};
	unsigned opcode = f->opcode, extension = f->reg % 8;
	bool is_word = f->size == X86_WORD, has_immediate = opcode >> 2 == 0x80 >> 2;

	if (is_word && (opcode == 0x89 || opcode == 0x8b || opcode == 0x8d)) {
		x86_operate(f, insn,
			    opcode == 0x89   ? OP_STORE
			    : opcode == 0x8b ? OP_LOAD
					     : OP_SET,
			    x86_column(f->reg));
		return;
	}
	if (is_word && has_immediate && opcode & 1 && f->rm != REG_OTHER &&
	    (extension == ADD || extension == AND || extension == SUB)) {
		emit(insn, x86_column(f->rm), x86_column(f->rm),
		     extension == SUB ? (insn_imm) - (insn_addr)f->imm : f->imm,
		     extension == AND ? OP_AND : OP_SET);
		return;
	}
	/* In either numbering, ax, cx and dx are the first three, and bx is next. */
	insn->clobbers = opcode == 0x1a2 ? 0xf : 7; /* cpuid */
	if (letter == 's')
		insn->clobbers |= 1U << x86_column(X86_SI) | 1U << x86_column(X86_DI);
	/* Of the groups, cmp, test, mul and div do not write their operand. */
	if (letter == 'g' && ((has_immediate && extension == CMP) ||
			      (opcode >> 1 == 0xf6 >> 1 && extension / 2 != 1)))
		return;
	if (letter == 'r' || letter == 'x')
		x86_clobber(f, insn, f->reg);
	if (letter != 'r' && letter != 'n' && !(opcode == 0x11e && extension == 7)) /* endbr */
		x86_clobber(f, insn, f->rm);
	/* No compiler sets SP with a two-byte opcode, and some use those bits for other things. */
	if (opcode >= 0x100 && insn->clobbers >> UNSPOOL_REG_SP & 1)
		insn->flow = FLOW_UNKNOWN;
}

INTERNAL void arch_decode(const uint8_t *bytes, size_t size, struct insn *insn)
{
	struct x86_fields f;
	unsigned opcode;
	char letter;

	f.bytes = bytes;
	f.at = 0;
	f.end = size;
	letter = x86_take_fields(&f);
	if (letter == '?' || f.at > f.end)
		return;
	insn->length = (uint8_t)f.at;
	opcode = f.opcode;
	if (opcode == 0x10b || opcode == 0x1b9 || opcode == 0x1ff) /* ud2, ud1, ud0 */
		insn->flow = FLOW_STOP;
	else if (opcode >> 1 == 0xcc >> 1 || opcode == 0xf1 || opcode == 0xf4 || opcode == 0x105)
		insn->flow = FLOW_PAUSE; /* int3, int, int1, hlt, syscall */
	else if (opcode == 0xcf || (opcode >> 1 == 0xc6 >> 1 && f.reg % 8)) /* iret, xbegin */
		insn->flow = FLOW_UNKNOWN;
	else if (!x86_transfer(&f, insn))
		x86_compute(&f, letter, insn);
}
