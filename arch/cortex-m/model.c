// SPDX-License-Identifier: MIT
#include "model.h"

INTERNAL void model_shuffle_flags(struct model *m)
{
	m->random = m->random * 1664525U + 1013904223U;
	m->flags = (uint8_t)(m->random >> 28);
}

INTERNAL void model_start(struct model *m, const struct unspool_cursor *cursor, unsigned attempt)
{
	unspool_addr xpsr;

	m->cursor = cursor;
	m->next = cursor->regs.value[COLUMN_PC];
	m->first_sp = cursor->regs.value[COLUMN_SP];
	m->end = 0;
	m->known = 0;
	m->store_count = 0;
	m->popped_lr = false;
	for (unsigned reg = 0; reg <= REG_PC; reg++) {
		m->origin[reg] = reg;
		m->value[reg] = 0;
		if (reg != REG_PC && gate_column(cursor, &cursor->regs, reg, &m->value[reg]))
			m->known |= 1U << reg;
	}
	m->random = attempt * 0x9e3779b9U;
	model_shuffle_flags(m);

	/* An IT block that has begun must go on the way that it began. */
	m->it = 0;
	if (gate_column(cursor, &cursor->regs, COLUMN_STATUS, &xpsr)) {
		m->it = (uint8_t)((xpsr >> 8 & 0xfc) | (xpsr >> 25 & 3));
		if ((m->it & 0xf) || !attempt)
			m->flags = (uint8_t)(xpsr >> 28);
	}
}

INTERNAL bool model_condition(const struct model *m, unsigned condition)
{
	/* For eq, cs, mi, vs, hi, ge, gt and al, a bit for each value of NZCV that passes. */
	static const uint16_t passes[] = {
		0xf0f0, 0xcccc, 0xff00, 0xaaaa, 0x0c0c, 0xaa55, 0x0a05, 0xffff,
	};

	return (((unsigned)passes[condition >> 1] >> m->flags) ^ condition) & 1;
}

INTERNAL void model_set(struct model *m, unsigned reg, unspool_addr value, uint32_t inputs)
{
	m->value[reg] = value;
	if (reg == REG_SP)
		m->origin[REG_SP] = value == m->first_sp ? REG_SP : ORIGIN_UNKNOWN;
	if (inputs & ~m->known)
		model_forget(m, reg);
	else
		m->known |= 1U << reg;

	/* What was stored below SP is gone. */
	while (m->store_count && model_knows(m, REG_SP) &&
	       m->stores[m->store_count - 1].address < m->value[REG_SP])
		m->store_count--;
}

INTERNAL void model_add(struct model *m, unsigned reg, unsigned from, unspool_addr offset)
{
	model_set(m, reg, m->value[from] + offset, 1U << from);
}

INTERNAL unspool_addr model_slot_origin(const struct model *m, unspool_addr address)
{
	for (unsigned i = m->store_count; i--;)
		if (m->stores[i].address == address)
			return m->stores[i].origin;
	return address >= m->first_sp && address > ORIGIN_UNKNOWN ? address : ORIGIN_UNKNOWN;
}

INTERNAL void model_transfer(struct model *m, bool load, unsigned reg, unspool_addr offset)
{
	unspool_addr address = m->value[REG_SP] + offset;

	if (load) {
		m->origin[reg] =
			model_knows(m, REG_SP) ? model_slot_origin(m, address) : ORIGIN_UNKNOWN;
		model_forget(m, reg);
	} else if (model_knows(m, REG_SP) && m->store_count < MODEL_STORES) {
		/* Registers are saved before any local is stored, so they always find room. */
		m->stores[m->store_count].address = address;
		m->stores[m->store_count++].origin = m->origin[reg];
	}
}

INTERNAL void model_push(struct model *m, unsigned mask)
{
	m->popped_lr = false;
	for (unsigned reg = REG_PC; reg--;) {
		if (mask >> reg & 1) {
			model_add(m, REG_SP, REG_SP, -WORD_SIZE);
			model_transfer(m, false, reg, 0);
		}
	}
}

INTERNAL enum outcome model_pop(struct model *m, unsigned mask)
{
	m->popped_lr |= mask >> REG_LR & 1;
	for (unsigned reg = 0; reg <= REG_PC; reg++) {
		if (!(mask >> reg & 1))
			continue;
		model_transfer(m, true, reg == REG_PC ? REG_LR : reg, 0);
		/* A function that realigns its stack pops the old SP into a register. */
		if (reg < REG_SP && m->origin[reg] == m->value[REG_SP] &&
		    gate_word(m->cursor, m->origin[reg], &m->value[reg]))
			m->known |= 1U << reg;
		model_add(m, REG_SP, REG_SP, WORD_SIZE);
	}
	return mask >> REG_PC ? PATH_RETURNS : PATH_GOES_ON;
}
