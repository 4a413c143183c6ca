// SPDX-License-Identifier: MIT
/* Runs random instructions in the emulator, and holds each decoder to what they did. */
#include <inttypes.h>

#include "target/isa.h"
#include "machine.h"
#include "support/random.h"

#define TRIALS	  20000
#define SPACING	  16
#define CODE	  0x1000000
#define DATA	  0x100000
#define DATA_SIZE 0x400000

/* What the operations say of the registers. */
struct model {
	uint64_t regs[REG_COUNT];
	uint64_t known;
	uint64_t stored_at, stored; /* the last whole word */
};

static bool compute(const struct machine *machine, const struct model *model, const struct op *op,
		    uint64_t *value)
{
	uint64_t base = model->regs[op->base], index = model->regs[op->index] << op->shift;
	bool known = model->known & BIT(op->base) && model->known & BIT(op->index);
	unsigned width = 8 * ABS(op->size);

	switch (op->kind) {
	case OP_SUBTRACT:
		*value = base - index;
		return known;
	case OP_AND:
		*value = base & op->imm;
		return known;
	case OP_SHIFT_RIGHT:
		*value = base >> op->shift;
		return known;
	case OP_EXTEND:
		*value = base;
		break;
	case OP_LOAD:
		*value = 0;
		known = known && width <= 64 &&
			!uc_mem_read(machine->engine, machine_word(machine, base + index + op->imm),
				     value, width / 8);
		break;
	default:
		*value = base + index + op->imm;
		return known;
	}
	if (width < 64)
		*value = op->size < 0 ? (uint64_t)sign_extend(*value, width)
				      : *value & (BIT(width) - 1);
	return known;
}

static void predict(const struct machine *machine, const struct insn *insn, struct model *model)
{
	for (const struct op *op = insn->ops; op < insn->ops + insn->op_count; op++) {
		uint64_t value;
		bool known = compute(machine, model, op, &value);

		value = machine_word(machine, value);
		if (op->kind == OP_STORE) {
			known &= ABS(op->size) == (int)machine->target->address_size &&
				 model->known & BIT(op->reg);
			model->stored_at = known ? value : 0;
			model->stored = model->regs[op->reg];
		} else if (op->kind != OP_COMPARE && op->reg < REG_ZERO) {
			model->regs[op->reg] = value;
			model->known = (model->known & ~BIT(op->reg)) | (known ? BIT(op->reg) : 0);
		}
	}
	model->known &= ~(insn->clobbers & ~BIT(REG_ZERO));
}

static bool went_as_told(const struct machine *machine, const struct insn *insn,
			 const struct model *model)
{
	uint64_t pc = machine_get(machine, machine->target->pc_column);
	uint64_t to = machine_word(machine, model->regs[insn->via] + insn->target);
	bool arrived = !(model->known & BIT(insn->via)) || (pc | 1) == (to | 1);

	if (insn->flow == FLOW_JUMP || insn->flow == FLOW_CALL)
		return arrived;
	return pc == insn->address + insn->length || (insn->flow == FLOW_BRANCH && arrived);
}

static bool did_as_told(const struct machine *machine, const struct insn *insn, struct model *model)
{
	if (!went_as_told(machine, insn, model))
		return false;
	if (insn->flow == FLOW_CALL)
		model->known &=
			~BIT(insn->link == REG_ZERO ? machine->target->sp_column : insn->link);
	for (unsigned reg = 0; reg < machine->registers; reg++)
		if (model->known & BIT(reg) && machine_get(machine, reg) != model->regs[reg])
			return false;
	return !model->stored_at || machine_load(machine, model->stored_at) == model->stored;
}

/* Small numbers and addresses, so that most accesses succeed. */
static void set_registers(struct machine *machine, struct model *model, uint64_t *seed)
{
	*model = (struct model){ .known = (BIT(machine->registers) - 1) | BIT(REG_ZERO) };
	for (unsigned reg = 0; reg < machine->registers; reg++) {
		machine_set(machine, reg, DATA + 16 * random_below(seed, 0x4000));
		model->regs[reg] = machine_get(machine, reg);
	}
}

/* Says whether an encoding is outside the test: undefined by the architecture, or a system's. */
typedef bool exclusion(const struct insn *insn, uint32_t word);

/* Arm leaves it open which of two loads, or of a load and a write-back, wins. */
static bool loads_twice(const struct insn *insn)
{
	uint64_t loaded = 0;

	for (const struct op *op = insn->ops; op < insn->ops + insn->op_count; op++) {
		if (op->reg < REG_TEMP && loaded & BIT(op->reg) && op->kind != OP_EXTEND)
			return true;
		loaded |= op->kind == OP_LOAD ? BIT(op->reg) : 0;
	}
	return false;
}

static void run_trials(const char *image, exclusion *excluded)
{
	const struct isa *isa = isa_of(subject(image)->image);
	g_autofree uint64_t *noise = g_malloc(DATA_SIZE);
	unsigned compared = 0, wrong = 0;
	struct machine machine;
	uint64_t seed = 1;
	uc_context *start;

	machine_open(&machine, subject(image)->image->target);
	for (size_t i = 0; i < DATA_SIZE / sizeof(*noise); i++)
		noise[i] = random_next(&seed);
	machine_map(&machine, 0, 2 * CODE);
	uc_mem_write(machine.engine, 0, noise, DATA_SIZE);
	uc_mem_protect(machine.engine, 0, DATA_SIZE, UC_PROT_READ | UC_PROT_WRITE);

	uc_context_alloc(machine.engine, &start);
	uc_context_save(machine.engine, start);

	for (unsigned i = 0; i < TRIALS; i++) {
		const uint64_t *code = &noise[i * SPACING / sizeof(*noise)];
		struct model model;
		struct insn insn;

		isa_decode(isa, (const uint8_t *)code, SPACING, CODE + i * SPACING, false, &insn);
		if (insn.flow == FLOW_UNKNOWN || insn.flow == FLOW_PAUSE ||
		    insn.flow == FLOW_STOP || insn.flow == FLOW_TRAP_RETURN ||
		    insn.flow == FLOW_IF_THEN || loads_twice(&insn) || excluded(&insn, code[0]))
			continue;
		uc_context_restore(machine.engine, start);

		uc_mem_write(machine.engine, insn.address, code, insn.length);
		set_registers(&machine, &model, &seed);
		predict(&machine, &insn, &model);
		uc_ctl_remove_cache(machine.engine, insn.address, insn.address + SPACING);
		if (!machine_run(&machine, insn.address, insn.address + insn.length, 1))
			continue;
		compared++;
		if (!did_as_told(&machine, &insn, &model) && wrong++ < 20)
			print_error("%s: %0*" PRIx64 "\n", image, 2 * MIN(insn.length, 8),
				    little_endian((const uint8_t *)code, MIN(insn.length, 8)));
	}
	uc_context_free(start);
	uc_close(machine.engine);
	assert_int_equal(wrong, 0);
	assert_in_range(compared, TRIALS / 10, TRIALS);
}

static bool none(G_GNUC_UNUSED const struct insn *insn, G_GNUC_UNUSED uint32_t word)
{
	return false;
}

/* Most such encodings are unpredictable. */
static bool clobbers_pc(const struct insn *insn, G_GNUC_UNUSED uint32_t word)
{
	enum {
		PC = 15
	};

	return insn->clobbers & BIT(PC);
}

/* The emulator lacks AVX, and differs from processors over odd prefixes and a REX before lahf. */
static bool has_odd_prefix(G_GNUC_UNUSED const struct insn *insn, uint32_t word)
{
	static const uint8_t odd[] = { 0x26, 0x2e, 0x36, 0x3e, 0x62, 0x64, 0x65, 0x66,
				       0x67, 0x9f, 0xc4, 0xc5, 0xf0, 0xf2, 0xf3 };
	enum {
		REX = 0x40
	};
	uint8_t opcode = (word & 0xf0) == REX ? word >> 8 : word;

	return (opcode & 0xf0) == REX || memchr(odd, opcode, sizeof(odd));
}

/* These are reserved, and the emulator runs them all the same. */
static bool shifts_too_far(const struct insn *insn, G_GNUC_UNUSED uint32_t word)
{
	return insn->op_count && insn->ops[0].shift >= 32;
}

/* Unallocated half-precision encodings abort the emulator. */
static bool is_half_precision(G_GNUC_UNUSED const struct insn *insn, uint32_t word)
{
	return (word & 0x0f7e0c00) == 0x0e780800 || (word & 0x9f60c400) == 0x0e400400;
}

TEST(the_thumb_decoder_agrees_with_an_emulator)
{
	run_trials("thumb", clobbers_pc);
}

TEST(the_riscv_decoders_agree_with_an_emulator)
{
	run_trials("riscv32", shifts_too_far);
	run_trials("riscv64", none);
}

TEST(the_aarch64_decoder_agrees_with_an_emulator)
{
	run_trials("aarch64", is_half_precision);
}

TEST(the_x86_64_decoder_agrees_with_an_emulator)
{
	run_trials("x86_64", has_odd_prefix);
}
