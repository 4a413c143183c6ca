// SPDX-License-Identifier: MIT
/* Runs decoded instructions on the model. */
#include "path.h"

#define PATH_STEPS	  400
#define PATH_CALLS_PASSED 8
#define SPARE_STORES	  3 /* of registers that are not kept */
#define MAX_SAVE_OFFSET	  4096
#define MAX_PROBE_LOOP	  32 /* bytes */

INTERNAL APART void path_set(struct path *path, unsigned reg, unsigned how, unspool_addr value)
{
	if (reg == REG_ZERO || reg == REG_OTHER)
		return;
	path->how[reg] = (uint8_t)how;
	path->value[reg] = value;
}

INTERNAL APART void path_copy(struct path *path, unsigned to, unsigned from)
{
	path_set(path, to, path->how[from], path->value[from]);
}

INTERNAL void path_start(struct path *path, unspool_addr entry)
{
	const struct unspool_regs *regs = &path->cursor->regs;

	path->pc = entry ? entry : regs->value[COLUMN_PC];
	path->goal = entry ? regs->value[COLUMN_PC] : 0;
	path->function.start = path->function.end = path->lowered_at = path->status = 0;
	path->live = !entry;
	path->branched = path->has_prologue = path->has_called = false;
	path->follows_outlined = true;
	path->stores = 0;
	for (unsigned reg = 0; reg < REG_COUNT; reg++) {
		path->how[reg] = reg < UNSPOOL_GENERAL_REGS ? HOW_REGISTER : HOW_LOST;
		path->value[reg] = reg;
	}
	path->how[REG_ZERO] = HOW_VALUE;
	path->value[REG_ZERO] = 0;
	path_set(path, COLUMN_SP, HOW_STACK, regs->value[COLUMN_SP]);
	if (UNSPOOL_ARCH_PREDICATES && !entry)
		gate_column(path->cursor, regs, COLUMN_STATUS, &path->status);
}

INTERNAL bool path_value(const struct path *path, unsigned reg, unspool_addr *value)
{
	const struct unspool_cursor *cursor = path->cursor;
	unsigned how = path->how[reg];

	*value = path->value[reg];
	if (how == HOW_REGISTER)
		return path->live && gate_column(cursor, &cursor->regs, (unsigned)*value, value);
	if (how == HOW_SAVED)
		return path->live && gate_word(cursor, *value, value);
	return how != HOW_LOST;
}

/* Once a path has branched, the program's own data may not fit it, so only the frame's is used. */
static unsigned path_operand(const struct path *path, unsigned reg, unspool_addr *value)
{
	unsigned how = path->how[reg];

	if (!path_value(path, reg, value))
		return HOW_LOST;
	if (how != HOW_REGISTER && how != HOW_SAVED)
		return how;
	if (reg < UNSPOOL_GENERAL_REGS && UNSPOOL_ARCH_FRAME_REGS >> reg & 1)
		return HOW_STACK;
	return path->branched ? HOW_LOST : HOW_VALUE;
}

static unsigned find_store(const struct path *path, unspool_addr slot)
{
	unsigned n = 0;

	while (n < path->stores && path->slots[n] != slot)
		n++;
	return n;
}

INTERNAL void path_load(struct path *path, unsigned reg, unspool_addr slot)
{
	unsigned n = find_store(path, slot);

	if (n < path->stores)
		path_copy(path, reg, REG_COUNT + n);
	else
		path_set(path, reg,
			 slot >= path->cursor->regs.value[COLUMN_SP] ? HOW_SAVED : HOW_LOST, slot);
}

static void store_word(struct path *path, unsigned reg, unspool_addr slot)
{
	unsigned n = find_store(path, slot);
	bool is_kept = reg < UNSPOOL_GENERAL_REGS && KEPT_REGS >> reg & 1;

	if (n == path->stores) {
		if (n >= (is_kept ? PATH_STORES : SPARE_STORES))
			return;
		path->slots[path->stores++] = slot;
	}
	path_copy(path, REG_COUNT + n, reg);
}

static void move_sp(struct path *path, unspool_addr sp)
{
	if (sp < path->value[COLUMN_SP]) {
		path->lowered_at = path->insn.address;
		path->has_prologue |= !path->branched;
		return;
	}
	/* What was stored below SP is gone. */
	while (path->stores && path->slots[path->stores - 1] < sp)
		path->stores--;
}

static void run_op(struct path *path, const struct op *op)
{
	unspool_addr base, index, value = (unspool_addr)op->imm, sp = path->value[COLUMN_SP];
	unsigned how = path_operand(path, op->base, &base), reg = op->reg;
	bool is_word = op->size == UNSPOOL_ADDR_SIZE || op->size == -UNSPOOL_ADDR_SIZE;

	if (op->kind == OP_SET && !value && op->index == REG_ZERO && reg != COLUMN_SP) {
		path_copy(path, reg, op->base);
		return;
	}
	/* A helper for switches picks a case by adding to its return address. */
	if (UNSPOOL_ARCH_LITERALS && op->kind == OP_SET && reg == COLUMN_RETURN &&
	    op->base == reg && op->index != REG_ZERO && path_keeps(path, reg)) {
		path->branched = true;
		return;
	}
	if (UNSPOOL_ARCH_LITERALS && op->kind == OP_LOAD && op->base == REG_ZERO) {
		/* A literal, or a jump table, whose first case is as good a path as any. */
		base = 0;
		if (op->size < 0 || op->size > UNSPOOL_ADDR_SIZE ||
		    !unspool_read(path->cursor->space, value, &base, (size_t)op->size))
			how = HOW_LOST;
		path_set(path, reg, how, base);
		return;
	}
	/* Realigning SP depends on its true value. */
	if (path_operand(path, op->index, &index) == HOW_LOST ||
	    (op->kind == OP_AND && how == HOW_STACK && !path->live))
		how = HOW_LOST;
	index <<= op->shift;
	value = op->kind == OP_AND ? base & value
				   : base + value + (op->kind == OP_SUBTRACT ? -index : index);
	if (op->kind == OP_STORE) {
		/* After a branch, a pointer into an array may have run past it on this path. */
		if (how != HOW_LOST && is_word &&
		    (base == sp || (!path->branched && value - sp < MAX_SAVE_OFFSET)))
			store_word(path, reg, value);
	} else if (op->kind == OP_LOAD && how == HOW_STACK && is_word) {
		path_load(path, reg, value);
	} else {
		if (op->kind == OP_LOAD)
			how = HOW_LOST;
		if (reg == COLUMN_SP && how == HOW_STACK)
			move_sp(path, value);
		path_set(path, reg, how, value);
	}
}

static void forget_registers(struct path *path, uint32_t mask)
{
	for (unsigned reg = 0; mask; reg++, mask >>= 1)
		if (mask & 1)
			path->how[reg] = HOW_LOST;
}

INTERNAL enum flow path_decode(struct path *path, unspool_addr pc)
{
	uint8_t bytes[UNSPOOL_ARCH_INSN_SIZE];
	size_t size = sizeof(bytes);

	while (size && !unspool_read(path->cursor->space, pc, bytes, size))
		size--;
	insn_start(&path->insn, pc);
	if (UNSPOOL_ARCH_STATUS_THUMB)
		path->insn.variant = path->variant;
	if (size)
		arch_decode(bytes, size, &path->insn);
	return path->insn.length ? (enum flow)path->insn.flow : FLOW_UNKNOWN;
}

INTERNAL void read_around(const struct unspool_space *space, unspool_addr pc, uint8_t *code)
{
	for (unsigned n = 0; n < 2 * IDIOM_REACH; n++)
		if (!unspool_read(space, pc - IDIOM_REACH + n, &code[n], 1))
			code[n] = 0;
}

/* The return address is in @reg, or without a link register, on top of the stack. */
static enum path_end leave_function(struct path *path, unsigned reg)
{
	if (reg < REG_COUNT)
		path_copy(path, REG_RETURN, reg);
	else
		path_load(path, REG_RETURN, path->value[COLUMN_SP]);
	if (path->how[COLUMN_SP] != HOW_STACK)
		return path_has_return(path) ? PATH_TORN : PATH_SWITCHES;
	if (!path_has_return(path))
		return PATH_TORN;
	if (!HAS_LINK_REGISTER)
		path->value[COLUMN_SP] = path->value[REG_RETURN] + WORD_SIZE;
	return PATH_RETURNS;
}

static enum path_end jump_from(struct path *path)
{
	const unsigned link = HAS_LINK_REGISTER ? COLUMN_RETURN : REG_COUNT;
	const struct unspool_space *space = path->cursor->space;
	const struct insn *insn = &path->insn;
	enum jump_kind kind = JUMP_ANYWHERE;
	uint8_t code[2 * IDIOM_REACH];
	unspool_addr to;

	if (insn->via != REG_ZERO) {
		read_around(space, insn->address, code);
		kind = arch_jump_kind(insn, code + IDIOM_REACH);
	}
	/* A return to a known address ends a call that this path has followed. */
	if (kind == JUMP_RETURN && !(path->has_called && path->how[insn->via] == HOW_VALUE))
		return leave_function(path, insn->via);
	/* A table that gives bounds is for a function, and not for a stub. */
	if (kind == JUMP_VENEER && !range_holds(&path->function, insn->address))
		return leave_function(path, link);
	if (path_operand(path, insn->via, &to) != HOW_LOST) {
		bool is_tail_call = changes_set(path, to + insn->target);

		to = arch_code_address(space, to + insn->target);
		/* Only the likes of longjmp go to another function's return address. */
		if (kind == JUMP_ANYWHERE && path->how[insn->via] != HOW_VALUE &&
		    !range_holds(&path->function, to) && check_call(space, to) == CALL_PRESENT)
			return PATH_TORN;
		if (is_tail_call)
			return leave_function(path, link);
		if (unspool_find_module(space, to)) {
			path->pc = to;
			return PATH_GOES_ON;
		}
	}
	/* Only an epilogue pops the link register. */
	if (HAS_LINK_REGISTER && path->how[link] == HOW_SAVED &&
	    path->value[link] < path->value[COLUMN_SP])
		return leave_function(path, link);
	return kind == JUMP_SWITCH ? PATH_STOPS : PATH_LOST;
}

/*
 * Compilers move runs of instructions out of line, and may call them where a table is false. Such
 * a run comes straight back, and leaves the link register alone.
 */
static bool is_outlined(struct path *path, unspool_addr pc)
{
	const struct insn *insn = &path->insn;

	for (unsigned n = 0; n < PATH_STEPS && path_decode(path, pc) == FLOW_NEXT; n++) {
		if (insn->op_count && insn->ops[insn->op_count - 1].reg == COLUMN_RETURN)
			return false;
		pc += insn->length;
	}
	return insn->flow == FLOW_JUMP && insn->via == COLUMN_RETURN;
}

/* A call through another register than the usual one is to a helper that shares the frame. */
static enum path_end call_from(struct path *path)
{
	unspool_addr back = path->pc, to;
	unsigned link = path->insn.link;
	enum path_end end = PATH_GOES_ON;

	if (UNSPOOL_ARCH_SECOND_LINK && link != COLUMN_RETURN) {
		end = jump_from(path);
	} else {
		if (path->how[path->insn.via] != HOW_VALUE)
			return PATH_CALLS;
		to = path->value[path->insn.via] + path->insn.target;
		if (!path->follows_outlined || changes_set(path, to) || !is_outlined(path, to))
			return PATH_CALLS;
		path->pc = to;
	}
	path_set(path, link, HOW_VALUE, back | is_other_set(path, back));
	path->has_called = true;
	return end;
}

/* A32 may set the link register by hand, and then jump. */
static bool links_by_hand(const struct path *path)
{
	unspool_addr link;

	return UNSPOOL_ARCH_STATUS_THUMB && path->how[COLUMN_RETURN] != HOW_SAVED &&
	       path_value(path, COLUMN_RETURN, &link) && link == path->pc;
}

static enum path_end path_step(struct path *path)
{
	const struct insn *insn = &path->insn;
	enum flow flow = path_decode(path, path->pc);

	path->pc += insn->length;
	path->random ^= path->random << 13;
	path->random ^= path->random >> 17;
	path->random ^= path->random << 5;
	path->branched |= flow == FLOW_BRANCH || flow == FLOW_IF_THEN ||
			  (UNSPOOL_ARCH_STATUS_THUMB && insn->predicate < ARM_ALWAYS);
	/* A loop that probes the stack runs an unknown number of times. */
	if (flow == FLOW_BRANCH && insn->target <= path->lowered_at &&
	    insn->address - insn->target < MAX_PROBE_LOOP)
		path->how[COLUMN_SP] = HOW_LOST;
	if (flow == FLOW_UNKNOWN)
		return PATH_LOST;
	if (arch_takes_effect(insn, &path->status, path->random)) {
		for (unsigned n = 0; n < insn->op_count; n++)
			run_op(path, &insn->ops[n]);
		forget_registers(path, insn->clobbers);
		if (flow == FLOW_JUMP || flow == FLOW_BRANCH)
			return links_by_hand(path) ? PATH_CALLS : jump_from(path);
		if (flow == FLOW_CALL)
			return HAS_LINK_REGISTER ? call_from(path) : PATH_CALLS;
		if (flow != FLOW_NEXT && flow != FLOW_IF_THEN)
			return flow == FLOW_TRAP_RETURN ? PATH_LOST : PATH_STOPS;
	}
	/* Assembly may run on into the next function, but takes its frame down first. */
	return path->pc == path->function.end &&
			       path->value[COLUMN_SP] <= path->cursor->regs.value[COLUMN_SP]
		       ? PATH_STOPS
		       : PATH_GOES_ON;
}

INTERNAL enum path_end path_follow(struct path *path, bool past_branches)
{
	for (unsigned steps = 0; steps < PATH_STEPS && (past_branches || !path->branched);
	     steps++) {
		enum path_end end = path->pc == path->goal ? PATH_ARRIVES : path_step(path);

		if (end != PATH_GOES_ON)
			return end;
	}
	return PATH_STOPS;
}

INTERNAL enum path_end path_follow_past_calls(struct path *path)
{
	enum path_end end = PATH_CALLS;

	for (unsigned calls = 0; end == PATH_CALLS && calls < PATH_CALLS_PASSED; calls++) {
		if (calls || !path->cursor->regs.interrupted)
			forget_registers(path, ~(uint32_t)(UNSPOOL_PRESERVED | 1U << COLUMN_SP) &
						       ~(uint32_t)0 >> (32 - INSN_REGS));
		end = path_follow(path, true);
	}
	return end;
}
