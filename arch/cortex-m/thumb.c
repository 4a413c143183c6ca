// SPDX-License-Identifier: MIT
/* Runs Thumb instructions on the model. Encodings: Armv7-M Architecture Reference Manual, A5. */
#include "../../core/base/arith.h"
#include "model.h"
#include "thumb.h"

INTERNAL unsigned thumb_fetch(const struct unspool_space *space, unspool_addr address)
{
	uint16_t half;

	return unspool_read(space, address, &half, sizeof(half)) ? half : T_UNREADABLE;
}

static unsigned fetch_near(const struct model *m, int offset)
{
	return thumb_fetch(m->cursor->space, m->at + (unspool_addr)offset);
}

static enum outcome jump(struct model *m, unspool_addr target)
{
	m->next = target & ~THUMB_BIT;
	if (m->next == m->end) /* a tail call to the next function */
		m->end = 0;
	model_shuffle_flags(m);
	return PATH_GOES_ON;
}

static enum outcome branch(struct model *m, unspool_addr halfwords)
{
	return jump(m, m->at + 4 + 2 * halfwords);
}

static enum outcome branch_exchange(struct model *m, unsigned reg)
{
	unsigned before = fetch_near(m, -2);

	/* Armv6-M cannot pop LR, so a variadic function ends in "pop {rN}; add sp, #n; bx rN". */
	if (IS(before, T_ADJUST_SP))
		before = fetch_near(m, -4);
	if (reg < 4 && before == (T_POP_CODE | 1U << reg)) {
		m->origin[REG_LR] = m->origin[reg];
		return PATH_RETURNS;
	}
	if (reg == REG_LR || reg == REG_IP) /* veneers jump through ip */
		return PATH_RETURNS;
	/* A tail call or a computed goto. Where it leads tells which. */
	if (model_knows(m, reg))
		return jump(m, m->value[reg]);
	return m->popped_lr ? PATH_RETURNS : PATH_LOST;
}

static enum outcome run_high_registers(struct model *m, unsigned op)
{
	unsigned to = BITS(op, 0, 3) | BITS(op, 7, 1) << 3, from = BITS(op, 3, 4);

	if (IS(op, T_BLX))
		return PATH_CALLS;
	if (IS(op, T_BX))
		return branch_exchange(m, from);
	if (IS(op, T_CMP_HIGH))
		return PATH_GOES_ON;
	if (to == REG_PC)
		return from == REG_LR && IS(op, T_MOV_HIGH) ? PATH_RETURNS : PATH_ENDS;
	if (IS(op, T_MOV_HIGH)) {
		m->origin[to] = m->origin[from];
		model_add(m, to, from, 0);
	} else {
		model_set(m, to, m->value[to] + m->value[from], 1U << to | 1U << from);
	}
	return PATH_GOES_ON;
}

static enum outcome run_pop(struct model *m, unsigned op)
{
	unsigned low = BITS(op, 0, 8), before = fetch_near(m, -2);
	bool to_pc = BITS(op, 8, 1);

	/* "str r0, [sp, #4]; pop {r0, pc}" is how an Armv6-M veneer jumps with no free register. */
	if (to_pc && (before & ~0xfU) == T_STR_R0_SP_CODE && low + 1 == 1U << BITS(before, 0, 4)) {
		model_add(m, REG_SP, REG_SP, WORD_SIZE * (BITS(before, 0, 4) + 1));
		return PATH_RETURNS;
	}
	return model_pop(m, low | (unsigned)to_pc << REG_PC);
}

static enum outcome run_miscellaneous(struct model *m, unsigned op)
{
	if (IS(op, T_POP))
		return run_pop(m, op);
	if (op == T_UNREADABLE)
		return PATH_LOST;
	if (IS(op, T_BKPT))
		return PATH_ENDS;
	if (IS(op, T_CBZ) && (m->flags & 1))
		return branch(m, BITS(op, 3, 5) | BITS(op, 9, 1) << 5);

	if (IS(op, T_PUSH))
		model_push(m, BITS(op, 0, 8) | BITS(op, 8, 1) << REG_LR);
	else if (IS(op, T_ADJUST_SP))
		model_add(m, REG_SP, REG_SP, signed_by(!BITS(op, 7, 1), 4 * BITS(op, 0, 7)));
	else if (IS(op, T_EXTEND_REVERSE))
		model_forget(m, BITS(op, 0, 3));
	else if (IS(op, T_IT) && BITS(op, 0, 4)) /* with no mask it is a hint */
		m->it = (uint8_t)op;
	return PATH_GOES_ON;
}

/* Armv6-M builds the size of a large frame in a register, from these few instructions. */
static void run_low_registers(struct model *m, unsigned op)
{
	unsigned low = BITS(op, 0, 3), from = BITS(op, 3, 3), high = BITS(op, 8, 3);
	unsigned byte = BITS(op, 0, 8);
	uint32_t literal;

	if (IS(op, T_LSLS)) {
		model_set(m, low, m->value[from] << BITS(op, 6, 5), 1U << from);
	} else if (IS(op, T_ADD_SUB_3)) {
		model_add(m, low, from, signed_by(!BITS(op, 9, 1), BITS(op, 6, 3)));
	} else if (IS(op, T_MOVS)) {
		model_set(m, high, byte, 0);
	} else if (IS(op, T_ADD_SUB_8)) {
		model_add(m, high, high, signed_by(!BITS(op, 11, 1), byte));
	} else if (IS(op, T_NEGS)) {
		model_set(m, low, -m->value[from], 1U << from);
	} else if (IS(op, T_ADD_TO_SP)) {
		model_add(m, high, REG_SP, 4 * byte);
	} else if (IS(op, T_SP_SLOT)) {
		model_transfer(m, BITS(op, 11, 1), high, 4 * byte);
	} else if (IS(op, T_LDR_LITERAL) &&
		   unspool_read(m->cursor->space, (m->at & ~3U) + 4 + 4 * byte, &literal, 4)) {
		model_set(m, high, literal, 0);
	} else if (IS(op, T_LDR_LITERAL) || IS(op, T_ADR)) {
		model_forget(m, high);
	} else if (IS(op, T_LDM_STM)) {
		m->known &= ~(byte | 1U << high);
	} else if (!IS(op, T_CMP_8)) {
		model_forget(m, low);
	}
}

static enum outcome run_narrow(struct model *m, unsigned op)
{
	if (IS(op, T_B))
		return branch(m, sign_extend(BITS(op, 0, 11), 11));
	if (IS(op, T_UDF_SVC))
		return PATH_ENDS;
	if (IS(op, T_B_IF))
		return model_condition(m, BITS(op, 8, 4))
			       ? branch(m, sign_extend(BITS(op, 0, 8), 8))
			       : PATH_GOES_ON;
	if (IS(op, T_MISCELLANEOUS))
		return run_miscellaneous(m, op);
	if (IS(op, T_HIGH_REGISTERS))
		return run_high_registers(m, op);
	run_low_registers(m, op);
	return PATH_GOES_ON;
}

INTERNAL unspool_addr thumb_branch_target(unspool_addr end, unsigned first, unsigned second)
{
	unsigned sign = BITS(first, 10, 1);
	unsigned high = (BITS(second, 13, 1) << 1 | BITS(second, 11, 1)) ^ (sign ? 0 : 3);

	return end + 2 * sign_extend(sign << 23 | high << 21 | BITS(first, 0, 10) << 11 |
					     BITS(second, 0, 11),
				     24);
}

static enum outcome run_wide_control(struct model *m, uint32_t op)
{
	unsigned condition = BITS(op, 22, 4), special = BITS(op, 0, 8);

	if (IS(op, W_BL))
		return PATH_CALLS;
	if (IS(op, W_LOW_OVERHEAD)) /* may always fall through, but for the endless form */
		return IS(op, W_LOOP_FOREVER) ? PATH_ENDS : PATH_GOES_ON;
	if (IS(op, W_B))
		return jump(m, thumb_branch_target(m->next, op >> 16, op));
	if (condition < CONDITION_ALWAYS) {
		unsigned high = BITS(op, 26, 1) << 2 | BITS(op, 11, 1) << 1 | BITS(op, 13, 1);

		if (!model_condition(m, condition))
			return PATH_GOES_ON;
		return branch(
			m, sign_extend(high << 17 | BITS(op, 16, 6) << 11 | BITS(op, 0, 11), 20));
	}
	if (IS(op, W_UDF) || (IS(op, W_MSR) && (special == SYSM_MSP || special == SYSM_CONTROL)))
		return PATH_ENDS;
	if (IS(op, W_MRS))
		model_forget(m, BITS(op, 8, 4));
	return PATH_GOES_ON;
}

/* A5.3.2. The patterns that repeat a byte are never the size of a frame. */
static void run_wide_immediate(struct model *m, uint32_t op)
{
	unsigned to = BITS(op, 8, 4), from = BITS(op, 16, 4);
	unspool_addr value = BITS(op, 26, 1) << 11 | BITS(op, 12, 3) << 8 | BITS(op, 0, 8);
	bool plain = IS(op, W_ADDW) || IS(op, W_SUBW);

	if (IS(op, W_BIC) && value <= 0xff) { /* realigns SP */
		model_set(m, to, m->value[from] & ~value, 1U << from);
		return;
	}
	if (!plain && (!(IS(op, W_ADD) || IS(op, W_SUB)) || (value > 0xff && value < 0x400))) {
		model_forget(m, to);
		return;
	}
	if (!plain && value > 0xff)
		value = (0x80 | BITS(value, 0, 7)) << (32 - (value >> 7));
	if (to != REG_PC) /* which makes it a comparison */
		model_add(m, to, from, signed_by(!BITS(op, 23, 1), value));
}

/* ldr, str, ldrd or strd on the stack. SP moves by @step, before the access if @early. */
static enum outcome run_stack_access(struct model *m, uint32_t op, unspool_addr step, bool early,
				     bool write_back)
{
	unsigned reg = BITS(op, 12, 4);
	unspool_addr offset = early ? step : 0;
	bool load = BITS(op, 20, 1);

	if (IS(op, W_DUAL))
		model_transfer(m, load, BITS(op, 8, 4), offset + WORD_SIZE);
	model_transfer(m, load, reg == REG_PC ? REG_LR : reg, offset);
	if (write_back) {
		model_add(m, REG_SP, REG_SP, step);
		m->popped_lr = load && (m->popped_lr || reg == REG_LR);
	}
	return reg == REG_PC ? PATH_RETURNS : PATH_GOES_ON;
}

static enum outcome run_wide_single(struct model *m, uint32_t op)
{
	unsigned base = BITS(op, 16, 4), reg = BITS(op, 12, 4);
	bool indexed = IS(op, W_SINGLE_INDEXED), write_back = indexed && BITS(op, 8, 1);

	if (base == REG_SP && IS(op, W_WORD) && indexed)
		return run_stack_access(m, op, signed_by(BITS(op, 9, 1), BITS(op, 0, 8)),
					BITS(op, 10, 1), write_back);
	if (base == REG_SP && IS(op, W_WORD) && BITS(op, 23, 1))
		return run_stack_access(m, op, BITS(op, 0, 12), true, false);
	if (reg == REG_PC && IS(op, W_WORD)) /* a veneer, or else a jump table */
		return base == REG_PC ? PATH_RETURNS : PATH_ENDS;
	if (write_back)
		model_forget(m, base);
	if (BITS(op, 20, 1))
		model_forget(m, reg);
	return PATH_GOES_ON;
}

static enum outcome run_wide_multiple(struct model *m, uint32_t op)
{
	unsigned list = BITS(op, 0, 16);

	if (IS(op, W_POP))
		return model_pop(m, list);
	if (IS(op, W_PUSH)) {
		model_push(m, list);
		return PATH_GOES_ON;
	}
	if (BITS(op, 21, 1))
		model_forget(m, BITS(op, 16, 4));
	if (BITS(op, 20, 1))
		m->known &= ~list;
	return list >> REG_PC ? PATH_LOST : PATH_GOES_ON;
}

/* The first case of a table branch is as good a path as any. */
static enum outcome run_table_branch(struct model *m, uint32_t op)
{
	if (BITS(op, 16, 4) != REG_PC)
		return PATH_ENDS;
	return branch(m, fetch_near(m, 4) & (BITS(op, 4, 1) ? 0xffff : 0xff));
}

static enum outcome run_wide(struct model *m, uint32_t op)
{
	unspool_addr step = signed_by(BITS(op, 23, 1), 4 * BITS(op, 0, 8));
	unsigned base = BITS(op, 16, 4);
	bool early = BITS(op, 24, 1), write_back = BITS(op, 21, 1);

	if (IS(op, W_CONTROL))
		return run_wide_control(m, op);
	if (IS(op, W_SINGLE))
		return run_wide_single(m, op);
	if (IS(op, W_MULTIPLE))
		return run_wide_multiple(m, op);
	if (IS(op, W_TABLE_BRANCH))
		return run_table_branch(m, op);
	if (IS(op, W_DUAL) && base == REG_SP && (early || write_back))
		return run_stack_access(m, op, step, early, write_back);

	if (IS(op, W_IMMEDIATE)) {
		run_wide_immediate(m, op);
	} else if (IS(op, W_SHIFTED_REGISTER)) {
		model_forget(m, BITS(op, 8, 4));
	} else if (IS(op, W_COPROCESSOR_MEMORY) && write_back) { /* vpush and vpop among them */
		model_add(m, base, base, step);
	} else if (IS(op, W_MRRC)) {
		m->known &= ~(1U << base | 1U << BITS(op, 12, 4));
	} else if (!IS(op, W_COPROCESSOR) || IS(op, W_MRC)) {
		/* None of the rest may write SP, and either field may name a result. */
		m->known &= ~(1U << BITS(op, 8, 4) | 1U << BITS(op, 12, 4)) | 1U << REG_SP;
		if (IS(op, W_DUAL) && write_back)
			model_forget(m, base);
	}
	return PATH_GOES_ON;
}

INTERNAL enum outcome thumb_step(struct model *m)
{
	unsigned it = m->it, first;
	bool wide;

	m->at = m->next;
	first = fetch_near(m, 0);
	wide = first >= T_FIRST_WIDE;
	m->next += wide ? 4 : 2;

	/* Conditions in a row may depend on each other, so they all see the same flags. */
	if (it & 0xf) {
		m->it = (uint8_t)(it & 7 ? (it & 0xe0) | (it << 1 & 0x1f) : 0);
		if (!model_condition(m, it >> 4))
			return PATH_GOES_ON;
	} else if (!IS(first, T_B_IF) && !IS(first, T_IT)) {
		model_shuffle_flags(m);
	}
	return wide ? run_wide(m, (uint32_t)first << 16 | fetch_near(m, 2)) : run_narrow(m, first);
}
