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

#define EXIDX_ENTRY_SIZE 8
#define EXIDX_CANTUNWIND 1
#define EHABI_COMPACT	 0x80 /* plus the number of a standard personality routine */

/* Each is the first of a range that ends at the next. "vsp" is SP as the opcodes move it. */
enum ehabi_opcode {
	EHABI_ADD_VSP = 0x00,
	EHABI_SUB_VSP = 0x40,
	EHABI_POP_MASK = 0x80,
	EHABI_SET_VSP = 0x90,
	EHABI_POP_RANGE = 0xa0,
	EHABI_POP_RANGE_LR = 0xa8,
	EHABI_FINISH = 0xb0,
	EHABI_POP_ARGUMENTS = 0xb1,
	EHABI_ADD_VSP_LONG = 0xb2,
	EHABI_POP_FSTMX = 0xb3,
	EHABI_POP_PAC = 0xb4,
	EHABI_PAC_MODIFIER = 0xb5,
	EHABI_POP_FSTMX_D8 = 0xb8,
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
static unspool_addr exidx_target(const struct unspool_module *module, const uint8_t *word)
{
	return bytes_address(&module->exidx, word) +
	       (unspool_addr)((int32_t)(load_u32(word) << 1) >> 1);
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
static bool open_opcodes(const struct unspool_module *module, const uint8_t *word,
			 struct opcodes *ops)
{
	size_t room = 4;

	if (word[3] < EHABI_COMPACT) {
		const struct unspool_bytes *extab = &module->extab;
		size_t offset = exidx_target(module, word) - bytes_address(extab, extab->start);

		room = bytes_size(extab);
		if (offset >= room)
			return false;
		room -= offset;
		word = (const uint8_t *)extab->start + offset;
	}
	ops->words = word;
	ops->next = 1;
	ops->end = 4;
	if (room < 4 || word[3] > EHABI_COMPACT + 2)
		return false;
	if (word[3] == EHABI_COMPACT)
		return true;
	if (word[3] < EHABI_COMPACT) {
		ops->next = 4;
		ops->end = 8;
	}
	if (ops->end <= room)
		ops->end += 4 * next_opcode(ops);
	return ops->end <= room;
}

/* While opcodes run, the CFA offset is vsp, and columns count from the CFA's register. */
static void pop_registers(struct rule *rule, unsigned mask)
{
	for (unsigned column = 0; mask; column++, mask >>= 1) {
		if (!(mask & 1))
			continue;
		if (column == UNSPOOL_REG_PC)
			rule->return_column = (uint8_t)(column = COLUMN_PC);
		set_column(&rule->caller, column, HOW_OFFSET, rule->cfa_offset);
		rule->cfa_offset += WORD_SIZE;
	}
}

static stop_t set_vsp(struct rule *rule, unsigned column)
{
	struct unspool_regs *caller = &rule->caller;

	if (column == COLUMN_SP || column == UNSPOOL_REG_PC)
		return UNSPOOL_STOP_BAD_TABLE;
	if (has_column(caller, column)) { /* a realigned frame keeps the old SP in a slot */
		set_column(caller, COLUMN_SP, HOW_OFFSET, caller->value[column]);
		return UNSPOOL_STOP_NONE;
	}
	rule->cfa_column = (uint8_t)column;
	rule->cfa_offset = 0;
	return caller->held ? UNSPOOL_STOP_CANT_UNWIND : UNSPOOL_STOP_NONE;
}

/* Runs an opcode that only moves vsp: floating-point registers have no columns. */
static stop_t move_vsp(struct opcodes *ops, unsigned op, struct rule *rule)
{
	unspool_addr words = (op & 0x3f) + 1;

	if (op < EHABI_POP_MASK) {
		if (op >= EHABI_SUB_VSP)
			words = -words;
	} else if (op == EHABI_ADD_VSP_LONG) {
		unspool_addr weight = 1;

		for (words = 0x81; op & 0x80; weight <<= 7) {
			op = next_opcode(ops);
			words += (op & 0x7f) * weight;
		}
	} else if (op == EHABI_POP_PAC || op == EHABI_PAC_MODIFIER) {
		words = op == EHABI_POP_PAC;
	} else {
		words = op <= EHABI_POP_FSTMX_D8 + 7 ? 3 : 2; /* FSTMX adds a word */
		if (op == EHABI_POP_FSTMX || op == EHABI_POP_VFP || op == EHABI_POP_VFP_D16)
			words += 2 * (next_opcode(ops) & 0xf);
		else if ((op & ~7U) == EHABI_POP_FSTMX_D8 || (op & ~7U) == EHABI_POP_VFP_D8)
			words += 2 * (op & 7);
		else
			return UNSPOOL_STOP_BAD_TABLE;
	}
	rule->cfa_offset += words * WORD_SIZE;
	return UNSPOOL_STOP_NONE;
}

static stop_t run_opcode(struct opcodes *ops, unsigned op, struct rule *rule)
{
	unsigned mask;

	/* A rule has one base, so nothing can count from an SP that was itself loaded. */
	if (has_column(&rule->caller, COLUMN_SP))
		return UNSPOOL_STOP_CANT_UNWIND;

	if (op < EHABI_POP_MASK || op > EHABI_POP_ARGUMENTS)
		return move_vsp(ops, op, rule);
	if (op < EHABI_SET_VSP) {
		mask = (op & 0xf) << 12 | next_opcode(ops) << 4;
		if (!mask)
			return UNSPOOL_STOP_CANT_UNWIND;
	} else if (op < EHABI_POP_RANGE) {
		return set_vsp(rule, op & 0xf);
	} else if (op < EHABI_FINISH) {
		mask = (0x20U << (op & 7)) - 0x10;
		if (op >= EHABI_POP_RANGE_LR)
			mask |= 1U << UNSPOOL_REG_LR;
	} else {
		mask = next_opcode(ops);
		if (!mask || mask > 0xf)
			return UNSPOOL_STOP_BAD_TABLE;
	}
	pop_registers(rule, mask);
	return UNSPOOL_STOP_NONE;
}

INTERNAL stop_t ehabi_rule(const struct unspool_module *module, unspool_addr pc, bool interrupted,
			   struct rule *rule)
{
	const uint8_t *entry = exidx_find(module, pc);
	struct opcodes ops;
	unsigned op, column;

	if (!entry)
		return UNSPOOL_STOP_NO_RULE;
	if (load_u32(entry + 4) == EXIDX_CANTUNWIND)
		return UNSPOOL_STOP_CANT_UNWIND;
	rule_at_entry(rule, UNSPOOL_SOURCE_EXIDX);
	if (interrupted && pc == exidx_target(module, entry))
		return UNSPOOL_STOP_NONE;
	if (!open_opcodes(module, entry + 4, &ops))
		return UNSPOOL_STOP_BAD_TABLE;

	while (ops.next < ops.end && (op = next_opcode(&ops)) != EHABI_FINISH) {
		stop_t stop = run_opcode(&ops, op, rule);

		if (ops.next > ops.end)
			return UNSPOOL_STOP_BAD_TABLE;
		if (stop)
			return stop;
		/* The frame may be only partly built. A function with no frame is always right. */
		rule->caller.unsure = interrupted;
	}
	for_each_column(column, rule->caller.held)
		rule->caller.value[column] -= rule->cfa_offset;
	return UNSPOOL_STOP_NONE;
}
