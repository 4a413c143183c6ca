// SPDX-License-Identifier: MIT
/* What a few x86_64 instructions say about a frame. */
#include "../../core/base/reader.h"
#include "../../core/walk/step.h"

enum {
	OP_PUSH_RBP = 0x55,
	OP_POP_RBP = 0x5d,
	OP_PUSH_IMM32 = 0x68,
	OP_RET = 0xc3,
	OP_CALL_REL32 = 0xe8,
	OP_JMP_REL32 = 0xe9,
	OP_GROUP5 = 0xff, /* the next byte, ModRM, says which instruction */

	MODRM_OPERATION = 0x38,
	MODRM_CALL = 0x10,
	MODRM_JMP_RIP = 0x25,  /* jmp *disp32(%rip) */
	MODRM_PUSH_RIP = 0x35, /* push disp32(%rip) */
};

/* Instructions, or their first bytes. */
#define ENDBR64	     "\xf3\x0f\x1e\xfa"
#define RBP_FROM_SP  "\x48\x89\xe5"	    /* mov %rsp, %rbp */
#define CFA_INTO_R10 "\x4c\x8d\x54\x24\x08" /* lea 8(%rsp), %r10 */
#define CFA_INTO_R13 "\x4c\x8d\x6c\x24\x10" /* lea 16(%rsp), %r13 */
#define ALIGN_SP     "\x48\x83\xe4"	    /* and $imm8, %rsp */
#define ALIGN_SP_FAR "\x48\x81\xe4"	    /* and $imm32, %rsp */
#define ALIGN_SP_256 "\x40\xb4"		    /* mov $0, %spl */
#define SP_FROM_R10  "\x49\x8d\x62\xf8"	    /* lea -8(%r10), %rsp */
#define SP_FROM_R13  "\x49\x8d\x65\xf0"	    /* lea -16(%r13), %rsp */

/* The byte at @address, or -1. */
static int code_byte(const struct unspool_space *space, unspool_addr address)
{
	uint8_t byte;

	return unspool_read(space, address, &byte, 1) ? byte : -1;
}

/* The ModRM byte of the group 5 instruction at @address, or -1. */
static int group5_at(const struct unspool_space *space, unspool_addr address)
{
	return code_byte(space, address) == OP_GROUP5 ? code_byte(space, address + 1) : -1;
}

/* The size of an indirect call at @address, or 0: Intel SDM volume 2, 2.1.5. */
static unsigned indirect_call_size(const struct unspool_space *space, unspool_addr address)
{
	int modrm = group5_at(space, address), mode, base;
	unsigned size = 2;

	if (modrm < 0 || (modrm & MODRM_OPERATION) != MODRM_CALL)
		return 0;
	mode = modrm >> 6;
	base = modrm & 7;
	if (mode == 3)
		return size;
	if (base == 4) { /* a SIB byte names it */
		base = code_byte(space, address + 2) & 7;
		size++;
	}
	return size + (mode == 1 ? 1 : mode == 2 || base == 5 ? 4 : 0);
}

/* The function that a direct call ending at @pc calls, or 0. */
static unspool_addr call_target(const struct unspool_space *space, unspool_addr pc)
{
	uint8_t call[5];
	unspool_addr target;

	if (!unspool_read(space, pc - sizeof(call), call, sizeof(call)) || call[0] != OP_CALL_REL32)
		return 0;
	target = pc + sign_extend(load_u32(call + 1), 32);
	return unspool_find_module(space, target) ? target : 0;
}

INTERNAL bool arch_follows_call(const struct unspool_space *space, unspool_addr pc)
{
	for (unsigned size = 2; size <= 7; size++)
		if (indirect_call_size(space, pc - size) == size)
			return true;
	return call_target(space, pc) != 0;
}

/*
 * Words above the return address at @pc, or -1, for a return and for the PLT:
 *
 *	entry:	jmp *slot(%rip)		0	first:	push link_map(%rip)	1
 *		push $index		0		jmp *resolver(%rip)	2
 *		jmp first		1
 */
static int words_pushed_at(const struct unspool_space *space, unspool_addr pc)
{
	int opcode = code_byte(space, pc), modrm = group5_at(space, pc);

	if (modrm == MODRM_JMP_RIP)
		return group5_at(space, pc - 6) == MODRM_PUSH_RIP ? 2 : 0;
	if (modrm == MODRM_PUSH_RIP)
		return group5_at(space, pc + 6) == MODRM_JMP_RIP ? 1 : -1;
	if (opcode == OP_PUSH_IMM32)
		return group5_at(space, pc - 6) == MODRM_JMP_RIP ? 0 : -1;
	if (opcode == OP_JMP_REL32)
		return group5_at(space, pc - 11) == MODRM_JMP_RIP &&
				       code_byte(space, pc - 5) == OP_PUSH_IMM32
			       ? 1
			       : -1;
	return opcode == OP_RET ? 0 : -1;
}

/* The word @n above SP if it could be a return address, or 0. */
static unspool_addr return_address_at(const struct unspool_cursor *cursor, unsigned n)
{
	unspool_addr word;

	if (!gate_word(cursor, cursor_sp(cursor) + n * WORD_SIZE, &word) ||
	    !unspool_find_module(cursor->space, word - 1))
		return 0;
	return arch_follows_call(cursor->space, word) ? word : 0;
}

static bool rule_above(struct rule *rule, unsigned words)
{
	rule_at_entry(rule, UNSPOOL_SOURCE_CODE);
	rule->cfa_offset += words * WORD_SIZE;
	return true;
}

/* Is @pc a little way into the function at @entry, and short of any push of rbp? */
static bool is_before_record(const struct unspool_space *space, unspool_addr entry, unspool_addr pc)
{
	enum {
		MAX_DISTANCE = 256
	};

	if (!entry || pc - entry > MAX_DISTANCE)
		return false;
	while (entry < pc)
		if (code_byte(space, entry++) == OP_PUSH_RBP)
			return false;
	return true;
}

static bool has_code(const struct unspool_space *space, unspool_addr address, const char *wanted)
{
	for (; *wanted; wanted++)
		if (code_byte(space, address++) != (uint8_t)*wanted)
			return false;
	return true;
}

/* Before and after the record of a realigned frame (see frames.c), one register has the CFA. */
static unsigned realigning_register(const struct unspool_space *space, unspool_addr pc)
{
	enum {
		MAX_PROLOGUE = 64
	};
	bool aligned = false;

	if (has_code(space, pc, SP_FROM_R10))
		return UNSPOOL_REG_R10;
	if (has_code(space, pc, SP_FROM_R13))
		return UNSPOOL_REG_R13;
	for (unspool_addr at = pc - 1; pc - at <= MAX_PROLOGUE; at--) {
		if (has_code(space, at, RBP_FROM_SP))
			break;
		aligned |= has_code(space, at, ALIGN_SP) || has_code(space, at, ALIGN_SP_FAR) ||
			   has_code(space, at, ALIGN_SP_256);
		if (aligned && has_code(space, at, CFA_INTO_R10))
			return UNSPOOL_REG_R10;
		if (aligned && has_code(space, at, CFA_INTO_R13))
			return UNSPOOL_REG_R13;
	}
	return COLUMN_NONE;
}

/* The function has no record just now, so rbp is its caller's. It may have changed the rest. */
static bool rule_without_record(struct rule *rule, unsigned words)
{
	rule_above(rule, words);
	rule->flags = RULE_PARTIAL;
	set_column(&rule->caller, COLUMN_FP, HOW_REGISTER, COLUMN_FP);
	return true;
}

static bool is_at_record_push(const struct unspool_space *space, unspool_addr pc)
{
	return code_byte(space, has_code(space, pc, ENDBR64) ? pc + 4 : pc) == OP_PUSH_RBP;
}

/* The words alone do not say: an earlier call leaves the same in locals that are not yet written.
 */
static bool is_after_record_push(const struct unspool_cursor *cursor, unspool_addr fp)
{
	unspool_addr pc = cursor_pc(cursor), top;

	return gate_word(cursor, cursor_sp(cursor), &top) && top == fp &&
	       (code_byte(cursor->space, pc - 1) == OP_PUSH_RBP ||
		has_code(cursor->space, pc, RBP_FROM_SP));
}

/*
 * An interrupted function in a module built with frame pointers. Until it has built its record,
 * and in a leaf that gcc gives none, its return address is at most a few pushes above SP. So the
 * record is certainly its own if there is no such address, and probably if there is a stale one.
 */
static bool rule_with_frame_pointers(const struct unspool_cursor *cursor, struct rule *rule)
{
	enum {
		MAX_PUSHES = 5, /* rbx and r12-r15 */
		CALL_ALIGNMENT = 16,
	};
	const struct unspool_space *space = cursor->space;
	unspool_addr pc = cursor_pc(cursor), sp = cursor_sp(cursor), fp;
	unsigned realigning = realigning_register(space, pc);
	bool doubtful = false;

	if (realigning != COLUMN_NONE) {
		rule_without_record(rule, 0);
		rule->cfa_column = (uint8_t)realigning;
		rule->cfa_offset = 0;
		return true;
	}
	if (!gate_column(cursor, &cursor->regs, COLUMN_FP, &fp))
		return false;
	for (unsigned n = 0; n <= MAX_PUSHES && sp + n * WORD_SIZE != fp; n++) {
		unspool_addr address = return_address_at(cursor, n), callee;

		if (!address)
			continue;
		if (n == 0 ? is_at_record_push(space, pc)
			   : n == 1 && is_after_record_push(cursor, fp))
			return rule_above(rule, n);
		callee = call_target(space, address);
		if (is_before_record(space, callee, pc))
			return n ? rule_without_record(rule, n) : rule_above(rule, 0);
		/* A word at SP is the better guess, if a call to this function could have put it
		 * there. */
		if (n == 0 &&
		    ((!callee && sp % CALL_ALIGNMENT) || code_byte(space, pc - 1) == OP_POP_RBP))
			return false;
		doubtful = true;
	}
	if (!frame_record_rule(cursor, rule))
		return false;
	rule->caller.unsure = doubtful;
	return true;
}

INTERNAL NOINLINE bool arch_code_rule(const struct unspool_cursor *cursor, struct rule *rule)
{
	int words = words_pushed_at(cursor->space, cursor_pc(cursor));

	if (words >= 0 && return_address_at(cursor, (unsigned)words))
		return rule_above(rule, (unsigned)words);
	return HAS_FRAME_POINTERS && cursor->module->frame_pointers &&
	       !cursor->module->execute_only && rule_with_frame_pointers(cursor, rule);
}

/* gcc and clang describe every instruction. */
INTERNAL void arch_review_rule(const struct unspool_cursor *cursor, struct rule *rule)
{
	(void)cursor, (void)rule;
}
