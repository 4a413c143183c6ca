// SPDX-License-Identifier: MIT
/*
 * .ARM.exidx and .ARM.extab: Exception Handling ABI for the Arm Architecture, sections 6 and 10.
 *
 * The index is sorted pairs of words: where a function starts, then its opcodes, or the place in
 * .ARM.extab where they are. Opcodes fill each word from its high byte down, after a header:
 *
 *	80 op op op				in the index, or in .ARM.extab
 *	81 n  op op,  n more words		or 82
 *	personality,  n op op op,  n more	C++ and others; their own data follows
 */
#include "../../base/reader.h"
#include "../source.h"
#include "pop.h"

#define EXIDX_ENTRY_SIZE 8
#define EXIDX_CANTUNWIND 1
#define EHABI_COMPACT	 0x80 /* plus the number of a standard personality routine */

/*
 * Each is the first of its range, and "vsp" is SP as the opcodes move it. Those that are missing
 * are spare, or for the registers of iWMMXt.
 */
enum ehabi_opcode {
	EHABI_ADD_VSP = 0x00,
	EHABI_SUB_VSP = 0x40,
	EHABI_POP_MASK = 0x80,
	EHABI_SET_VSP = 0x90,
	EHABI_POP_RANGE = 0xa0, /* with bit 3, LR too */
	EHABI_FINISH = 0xb0,
	EHABI_POP_ARGUMENTS = 0xb1,
	EHABI_ADD_VSP_LONG = 0xb2,
	EHABI_POP_VFPX = 0xb3, /* as FSTMFDX saves them, with a word of padding */
	EHABI_POP_PAC = 0xb4,
	EHABI_PAC_MODIFIER = 0xb5,
	EHABI_POP_VFPX_D8 = 0xb8,
	EHABI_POP_VFP_D16 = 0xc8,
	EHABI_POP_VFP = 0xc9,
	EHABI_POP_VFP_D8 = 0xd0,
};

struct opcodes {
	const uint8_t *words;
	unsigned next, end; /* in bytes; @next passes @end if an operand is missing */
};

static unsigned next_opcode(struct opcodes *ops)
{
	unsigned at = ops->next++;

	return at < ops->end ? ops->words[at ^ 3] : 0;
}

/* The address that a 31-bit offset in the index points to. */
UNSPOOL_INLINE unspool_addr exidx_target(const struct unspool_module *module, const uint8_t *word)
{
	uint32_t offset = load_aligned(word);

	return bytes_address(&module->exidx, word) + (unspool_addr)((int32_t)(offset << 1) >> 1);
}

/* The last entry that starts at or before @pc. Entries have no length. */
static const uint8_t *exidx_find(const struct unspool_module *module, unspool_addr pc)
{
	const uint8_t *first = module->exidx.start, *found = NULL;
	size_t count = bytes_size(&module->exidx) / EXIDX_ENTRY_SIZE;

	for (; count; count /= 2) {
		const uint8_t *middle = first + count / 2 * EXIDX_ENTRY_SIZE;

		if (exidx_target(module, middle) <= pc) {
			found = middle;
			first = middle + EXIDX_ENTRY_SIZE;
			count--;
		}
	}
	return found;
}

/* Finds the opcodes from the second @word of an entry. */
static stop_t open_opcodes(const struct unspool_module *module, const uint8_t *word,
			   struct opcodes *ops)
{
	size_t room = 4;

	if (word[3] < EHABI_COMPACT) {
		const struct unspool_bytes *extab = &module->extab;
		unspool_addr target = exidx_target(module, word);
		size_t offset = target - bytes_address(extab, extab->start);

		if (target - bytes_address(&module->exidx, word) == EXIDX_CANTUNWIND)
			return UNSPOOL_STOP_CANT_UNWIND;
		room = bytes_size(extab) & ~3U;
		if (offset >= room || offset % 4)
			return UNSPOOL_STOP_BAD_TABLE;
		room -= offset;
		word = (const uint8_t *)extab->start + offset;
	}
	ops->words = word;
	ops->next = word[3] < EHABI_COMPACT ? 4 : 1;
	ops->end = (unsigned)room;
	room = ops->next / 4 + 1;
	if (word[3] != EHABI_COMPACT)
		room += next_opcode(ops);
	if (word[3] > EHABI_COMPACT + 2 || 4 * room > ops->end)
		return UNSPOOL_STOP_BAD_TABLE;
	ops->end = 4 * (unsigned)room;
	return UNSPOOL_STOP_NONE;
}

static stop_t set_vsp(struct rule *rule, unsigned column)
{
	struct unspool_regs *caller = &rule->caller;

	if ((column | 2) == UNSPOOL_REG_PC) /* or SP */
		return UNSPOOL_STOP_BAD_TABLE;
	if (!caller->held) {
		rule->cfa_column = (uint8_t)column;
		rule->cfa_offset = 0;
	} else if (has_column(caller, column)) { /* a realigned frame keeps the old SP in a slot */
		set_column(caller, COLUMN_SP, HOW_OFFSET, caller->value[column]);
	} else {
		return UNSPOOL_STOP_CANT_UNWIND;
	}
	return UNSPOOL_STOP_NONE;
}

static unspool_addr next_uleb(struct opcodes *ops)
{
	unspool_addr value = 0, weight = 1;
	unsigned byte;

	do {
		byte = next_opcode(ops);
		value += (byte & 0x7f) * weight;
		weight <<= 7;
	} while (byte & 0x80);
	return value;
}

/* Floating-point registers have no columns, so popping them only moves vsp. */
static stop_t run_opcode(struct opcodes *ops, unsigned op, struct rule *rule)
{
	unspool_addr words = 0;
	unspool_mask mask = 0;

	if (op < EHABI_SUB_VSP) {
		words = op + 1;
	} else if (op < EHABI_POP_MASK) {
		words = EHABI_SUB_VSP - 1 - op;
	} else if (op < EHABI_SET_VSP) {
		mask = (op & 7) << 12 | (op & 8) << (COLUMN_PC - 3) | next_opcode(ops) << 4;
		if (!mask)
			return UNSPOOL_STOP_CANT_UNWIND;
	} else if (op < EHABI_POP_RANGE) {
		return set_vsp(rule, op & 0xf);
	} else if (op < EHABI_FINISH) {
		mask = ((0x20U << (op & 7)) - 0x10) | (op & 8) << (UNSPOOL_REG_LR - 3);
	} else if (op == EHABI_POP_ARGUMENTS) {
		mask = next_opcode(ops);
		if (!mask || mask > 0xf)
			return UNSPOOL_STOP_BAD_TABLE;
	} else if (op == EHABI_ADD_VSP_LONG) {
		words = 0x81 + next_uleb(ops);
	} else if (op == EHABI_POP_PAC || op == EHABI_PAC_MODIFIER) {
		words = op == EHABI_POP_PAC;
	} else if (op == EHABI_POP_VFPX || op == EHABI_POP_VFP_D16 || op == EHABI_POP_VFP) {
		words = 2 * (next_opcode(ops) & 0xf) + 2 + (op == EHABI_POP_VFPX);
	} else if ((op & ~7U) == EHABI_POP_VFPX_D8 || (op & ~7U) == EHABI_POP_VFP_D8) {
		words = 2 * (op & 7) + 2 + (op < EHABI_POP_VFP_D8);
	} else {
		return UNSPOOL_STOP_BAD_TABLE;
	}
	rule->cfa_offset += words * WORD_SIZE;
	pop_columns(rule, mask);
	return UNSPOOL_STOP_NONE;
}

INTERNAL stop_t ehabi_rule(const struct unspool_module *module, unspool_addr pc, bool interrupted,
			   struct rule *rule)
{
	const uint8_t *entry;
	struct opcodes ops;
	unsigned op;
	stop_t stop;

	if ((uintptr_t)module->exidx.start % 4)
		return UNSPOOL_STOP_BAD_TABLE;
	entry = exidx_find(module, pc);
	if (!entry)
		return UNSPOOL_STOP_NO_RULE;
	rule_at_entry(rule, UNSPOOL_SOURCE_EXIDX);
	stop = open_opcodes(module, entry + 4, &ops);
	if (stop || (interrupted && pc == exidx_target(module, entry)))
		return stop;

	while (ops.next < ops.end && (op = next_opcode(&ops)) != EHABI_FINISH) {
		/* A rule has one base, so nothing can count from an SP that was itself loaded. */
		if (has_column(&rule->caller, COLUMN_SP))
			return UNSPOOL_STOP_CANT_UNWIND;
		stop = run_opcode(&ops, op, rule);
		if (stop)
			return stop;
		/* The frame may be only partly built. A function with no frame is always right. */
		rule->caller.unsure = interrupted;
	}
	pop_finish(rule);
	return ops.next > ops.end ? UNSPOOL_STOP_BAD_TABLE : UNSPOOL_STOP_NONE;
}
