// SPDX-License-Identifier: MIT
/* Stops an emulated function at every instruction, and unwinds it as the library would. */
#include <dwarf.h>

#include "target/isa.h"
#include "machine.h"

#define STACK_TOP      0x07100000
#define STACK_SIZE     0x100000
#define CALLER	       (STACK_TOP - STACK_SIZE) /* any address that is mapped */
#define CALLER_SP      (STACK_TOP - 0x100)
#define MAX_FRAMES     64
#define MAX_STEPS      400000
#define JUNK	       0xbad0bad0
#define MAX_FRAME_SIZE 0x1000

struct stepper {
	struct machine machine;
	const struct image *image;
	GArray *rows;
	const struct unwind_rule *rule; /* if set, it serves in place of @rows */
	uint64_t halt, caller[MAX_COLUMNS], expected;
	unsigned steps;
	bool ended;
	GString *faults;
};

struct frame {
	uint64_t regs[MAX_COLUMNS];
	bool interrupted;
};

/* The few operations that repairs use. An offset has one byte. */
static uint64_t evaluate(const struct stepper *stepper, const struct frame *frame, int64_t number)
{
	size_t size;
	const uint8_t *bytes = expression_bytes(number, &size), *end = bytes + size;
	uint64_t top = 0, under = 0;

	while (bytes < end) {
		unsigned opcode = *bytes++;

		if (opcode == DW_OP_deref) {
			top = machine_load(&stepper->machine, top);
		} else if (opcode == DW_OP_plus || opcode == DW_OP_minus) {
			top = machine_word(&stepper->machine,
					   opcode == DW_OP_plus ? under + top : under - top);
		} else {
			assert_true(opcode == DW_OP_const1u ||
				    (opcode >= DW_OP_breg0 && opcode <= DW_OP_breg31));
			under = top;
			top = opcode == DW_OP_const1u ? *bytes
						      : frame->regs[opcode - DW_OP_breg0] +
								(int8_t)(*bytes << 1) / 2;
			bytes++;
		}
	}
	return top;
}

static uint64_t recover(const struct stepper *stepper, const struct frame *frame,
			const struct unwind_rule *rule, uint64_t cfa, unsigned column)
{
	const struct target *target = stepper->machine.target;
	const struct place *place = &rule->columns[column];
	uint64_t red_zone = stepper->machine.processor->red_zone;
	uint64_t slot = cfa + place->value;

	switch (place->kind) {
	case PLACE_DEFAULT:
		return frame->regs[column];
	case PLACE_REGISTER:
		if (place->value < target->pc_column)
			return frame->regs[place->value];
		slot = 0;
		uc_reg_read(stepper->machine.engine, stepper->machine.processor->trap_pc, &slot);
		return slot;
	case PLACE_EXPRESSION:
		slot = evaluate(stepper, frame, place->value);
		/* fall through */
	case PLACE_OFFSET:
		if (slot + red_zone >= frame->regs[target->sp_column])
			return machine_load(&stepper->machine, slot);
		return frame->interrupted ? frame->regs[column] : JUNK;
	default:
		return JUNK;
	}
}

static bool unwind_once(const struct stepper *stepper, struct frame *frame)
{
	const struct target *target = stepper->machine.target;
	const struct unwind_rule *rule = stepper->rule;
	struct frame caller;
	uint64_t cfa, pc;

	if (!rule && stepper->rows)
		rule = rule_in(stepper->rows, frame->regs[target->pc_column] - !frame->interrupted);
	if (!rule || rule_is_guess(rule))
		return false;
	cfa = rule->cfa_by_expression ? evaluate(stepper, frame, rule->cfa_offset)
				      : frame->regs[rule->cfa_column] + rule->cfa_offset;
	for (unsigned column = 0; column < MAX_COLUMNS; column++)
		caller.regs[column] = recover(stepper, frame, rule, cfa, column);
	if (rule->columns[target->sp_column].kind == PLACE_DEFAULT)
		caller.regs[target->sp_column] = cfa;
	pc = caller.regs[rule->return_column] & ~(uint64_t)stepper->machine.thumb;
	caller.regs[rule->return_column] = JUNK;
	caller.regs[target->pc_column] = pc;
	caller.interrupted = rule->trap;
	*frame = caller;
	return true;
}

static bool unwinds(const struct stepper *stepper, uint64_t pc)
{
	const struct machine *machine = &stepper->machine;
	unsigned pc_column = machine->target->pc_column;
	struct frame frame = { .interrupted = true };

	for (unsigned column = 0; column < machine->registers; column++)
		frame.regs[column] = machine_get(machine, column);
	frame.regs[pc_column] = pc;
	for (unsigned i = 0; frame.regs[pc_column] != CALLER; i++)
		if (i == MAX_FRAMES || !unwind_once(stepper, &frame))
			return false;
	for (unsigned column = 0; column < machine->registers; column++)
		if (stepper->expected >> column & 1 &&
		    frame.regs[column] != stepper->caller[column])
			return false;
	return true;
}

static bool is_hidden(const struct stepper *stepper, uint64_t pc)
{
	GArray *symbols = stepper->image->symbols;
	const char *name = "";

	for_each_in(struct symbol, label, symbols)
		if (label->start <= pc)
			name = label->name;
	return g_str_has_prefix(name, "hidden_") && !rule_in(stepper->rows, pc);
}

static void at_instruction(uc_engine *engine, uint64_t pc, G_GNUC_UNUSED uint32_t size,
			   void *context)
{
	struct stepper *stepper = context;
	size_t left;
	const uint8_t *bytes = image_bytes(stepper->image, pc, &left);
	struct insn insn;

	stepper->steps++;
	if (!is_hidden(stepper, pc) && !unwinds(stepper, pc) && stepper->faults->len < 1000)
		g_string_append_printf(stepper->faults, "%s\n", spot(stepper->image, pc));
	isa_decode(isa_of(stepper->image), bytes, left, pc, false, &insn);
	stepper->ended = pc == stepper->halt || insn.flow == FLOW_TRAP_RETURN;
	if (stepper->ended)
		uc_emu_stop(engine);
}

static void push(struct machine *machine, uint64_t value)
{
	uint64_t sp = machine_get(machine, machine->target->sp_column) - sizeof(value);

	uc_mem_write(machine->engine, sp, &value, sizeof(value));
	machine_set(machine, machine->target->sp_column, sp);
}

static void enter(struct stepper *stepper, enum entry entry, uint64_t argument)
{
	struct machine *machine = &stepper->machine;
	const struct target *target = machine->target;

	for (unsigned column = 0; column < machine->registers; column++)
		machine_set(machine, column, 0x5a000000 + column * 0x10101);
	machine_set(machine, target->sp_column, CALLER_SP);
	machine_set(machine, machine->argument, argument);
	for (unsigned column = 0; column < machine->registers; column++)
		stepper->caller[column] = machine_get(machine, column);
	stepper->expected = target->preserved | UINT64_C(1) << target->sp_column;
	if (entry != BY_CALL)
		stepper->expected |= UINT64_C(1) << machine->argument;

	if (entry != BY_CALL && machine->processor->trap_pc) {
		uint64_t pc = CALLER;

		stepper->expected |= UINT64_C(1) << target->return_column;
		uc_reg_write(machine->engine, machine->processor->trap_pc, &pc);
		return;
	}
	if (entry != BY_CALL) {
		const uint64_t ss = 0x10, flags = 2, cs = 8;

		push(machine, ss);
		push(machine, CALLER_SP);
		push(machine, flags);
		push(machine, cs);
	}
	if (target->return_column == target->pc_column)
		push(machine, CALLER);
	else
		machine_set(machine, target->return_column, CALLER | machine->thumb);
	if (entry == BY_TRAP_WITH_CODE)
		push(machine, 0);
}

static void load(struct stepper *stepper)
{
	struct machine *machine = &stepper->machine;

	machine_open(machine, stepper->image->target);
	machine_map(machine, CALLER, STACK_TOP);
	for_each_in(struct image_section, section, stepper->image->sections) {
		machine_map(machine, section->start, section->end);
		if (section->bytes)
			uc_mem_write(machine->engine, section->start, section->bytes,
				     section->end - section->start);
	}
}

unsigned step_through(const struct subject *subject, GArray *rows, const char *function,
		      enum entry entry, uint64_t argument, GString *faults)
{
	struct stepper stepper = { .image = subject->image,
				   .rows = rows,
				   .faults = faults,
				   .halt = address_of(subject, "halt") };
	struct machine *machine = &stepper.machine;
	uc_hook hook;
	uc_err error;

	load(&stepper);
	enter(&stepper, entry, argument);
	uc_hook_add(machine->engine, &hook, UC_HOOK_CODE, at_instruction, &stepper, 1, 0);
	error = uc_emu_start(machine->engine, address_of(subject, function) | machine->thumb,
			     CALLER, 0, MAX_STEPS);
	if (error || (!stepper.ended && machine_get(machine, machine->target->pc_column) != CALLER))
		fail_msg("%s did not finish: %s at %s", function, uc_strerror(error),
			 spot(subject->image, machine_get(machine, machine->target->pc_column)));
	uc_close(machine->engine);
	return stepper.steps;
}

static bool unwinds_by(struct stepper *stepper, const struct unwind_rule *rule, uint64_t pc)
{
	stepper->rule = rule;
	return unwinds(stepper, pc);
}

bool agree_after_prologue(const struct image *image, const struct symbol *function,
			  const struct unwind_rule *first, const struct unwind_rule *second)
{
	static const uint8_t zeros[MAX_FRAME_SIZE];
	static struct stepper stepper;
	struct machine *machine = &stepper.machine;
	const struct isa *isa = isa_of(image);
	struct insn insn;

	if (stepper.image != image) {
		if (stepper.image)
			uc_close(machine->engine);
		stepper.image = image;
		load(&stepper);
	}
	uc_mem_write(machine->engine, STACK_TOP - sizeof(zeros), zeros, sizeof(zeros));
	enter(&stepper, BY_CALL, 0);
	for (uint64_t pc = function->start; pc < function->end; pc += insn.length) {
		size_t size;
		const uint8_t *bytes = image_bytes(image, pc, &size);

		isa_decode(isa, bytes, size, pc, false, &insn);
		if (insn.flow == FLOW_NEXT || (insn.flow == FLOW_CALL && insn.link != REG_ZERO &&
					       insn.link != image->target->return_column))
			machine_run(machine, pc, pc + insn.length,
				    insn.flow == FLOW_NEXT ? 1 : MAX_STEPS);
		else if (insn.flow != FLOW_IF_THEN && unwinds_by(&stepper, first, pc))
			return unwinds_by(&stepper, second, pc);
	}
	return false;
}
