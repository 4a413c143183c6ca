// SPDX-License-Identifier: MIT
/*
 * Holds the command's decoders, the library's, and the call check to LLVM's disassembler: the
 * length, the registers that are written, the flow and its target, and how far SP moves.
 *
 * Usage: decoders COUNT [SPACE]. A space with up to COUNT encodings is enumerated. From a larger
 * one, COUNT are taken in a fixed order that visits each encoding once.
 */
#include <inttypes.h>
#include <stdio.h>

#include "target/host.h"
#include "target/isa.h"

#include "disassembler.h"
#include "spaces.h"
#include "summary.h"
#include "support/random.h"

#define ADDRESS 0x40000000

#define DECLARE(name) library_decoder decode_in_library_##name;
#define DECODER(name) decode_in_library_##name,
TARGETS(DECLARE)
static library_decoder *const library_decoders[] = { TARGETS(DECODER) };

struct trial {
	const struct space *space;
	const struct target *target;
	struct isa isa;
	struct disassembler *disassembler;
	GHashTable *quirks; /* of each of LLVM's opcodes that has been met, plus QUIRKS_KNOWN */
	GHashTable *reported;
	uint64_t valid, unknown_to_library;

	uint8_t bytes[16];
	struct disassembly truth;
};

#define QUIRKS_KNOWN (1 << 30)

static unsigned quirks_of(struct trial *trial)
{
	const char *name = trial->truth.name;
	unsigned quirks = GPOINTER_TO_UINT(g_hash_table_lookup(trial->quirks, name));

	if (quirks)
		return quirks;
	quirks = QUIRKS_KNOWN;
	for (const struct quirk *quirk = trial->space->quirks; quirk->kinds; quirk++) {
		g_autofree char *whole = g_strconcat("^(", quirk->opcodes, ")$", NULL);

		if (g_regex_match_simple(whole, name, 0, 0))
			quirks |= quirk->kinds;
	}
	g_hash_table_insert(trial->quirks, (void *)name, GUINT_TO_POINTER(quirks));
	return quirks;
}

static bool transfers(const struct summary *found)
{
	return found->flow == FLOW_BRANCH || found->flow == FLOW_JUMP || found->flow == FLOW_CALL ||
	       found->flow == FLOW_TRAP_RETURN;
}

/* The text of an instruction that moves SP by a constant has that constant, unless it has a list.
 */
static bool text_has_change(struct trial *trial, const struct summary *found)
{
	const char *text = disassembly_text(trial->disassembler);
	int64_t size = ABS(found->sp_change);

	if (!size || !strpbrk(text, "#$") || strstr(text, "lsl") || strstr(text, "\tsp, [sp"))
		return true;
	for (const char *at = text; (at = strpbrk(at, "#$"));) {
		int64_t number = g_ascii_strtoll(++at, NULL, 0);
		bool subtracts = g_str_has_prefix(text, "\tsub");

		if ((uint32_t)(subtracts ? -number : number) == (uint32_t)found->sp_change)
			return true;
	}
	return false;
}

static const char *judge_flow(const struct trial *trial, const struct summary *found)
{
	const struct disassembly *truth = &trial->truth;
	bool writes_pc = truth->written & trial->space->pc_mask;

	if (found->flow == FLOW_PAUSE || found->flow == FLOW_STOP)
		return NULL;
	if (transfers(found) != (truth->transfers || writes_pc) ||
	    (found->flow == FLOW_CALL) != truth->is_call ||
	    (found->flow == FLOW_BRANCH) != truth->is_conditional)
		return "flow";
	if (truth->has_target && found->is_direct &&
	    (uint32_t)found->target != (uint32_t)truth->target)
		return "target";
	return NULL;
}

static const char *judge_complete(struct trial *trial, const struct summary *found, unsigned quirks)
{
	uint32_t general = (uint32_t)(BIT(trial->isa.registers) - 1) & ~trial->space->zero_mask;
	uint32_t truth = trial->truth.written & general, written = found->written & general;

	if (found->flow == FLOW_UNKNOWN)
		return quirks & MAY_BE_UNKNOWN ? NULL : "unknown";
	if (found->length != trial->truth.length && !(quirks & OTHER_LENGTH))
		return "length";
	if (truth & ~written && !(quirks & WRITES_LESS))
		return "a write is missed";
	if (written & ~truth && !(quirks & WRITES_MORE) && found->flow != FLOW_PAUSE)
		return "a write is made up";
	if (found->moves_sp && !(quirks & OTHER_OFFSET) && !text_has_change(trial, found))
		return "SP";
	return quirks & OTHER_FLOW ? NULL : judge_flow(trial, found);
}

/* The library may know less: no instruction at all, or too many clobbers. It must not miss one. */
static const char *judge_library(const struct trial *trial, const struct summary *complete,
				 const struct summary *found)
{
	uint32_t sp = 1U << trial->target->sp_column % 32;
	uint32_t kept = trial->space->library_registers ? trial->space->library_registers : ~0U;

	if (found->flow == FLOW_UNKNOWN)
		return NULL;
	if (found->flow != complete->flow || found->length != complete->length)
		return complete->flow == FLOW_UNKNOWN ? NULL : "the library's flow or length";
	if (found->flow == FLOW_PAUSE || found->flow == FLOW_STOP)
		return NULL;
	if (found->flow != FLOW_TRAP_RETURN &&
	    (found->is_direct != complete->is_direct ||
	     (uint32_t)found->target != (uint32_t)complete->target))
		return "the library's target";
	if (complete->written & kept & ~found->written || found->written & sp & ~complete->written)
		return "the library's writes";
	if (found->moves_sp && complete->moves_sp &&
	    (uint32_t)found->sp_change != (uint32_t)complete->sp_change)
		return "the library's SP";
	return NULL;
}

/* Bytes before a short instruction may make it look like a call too, so those are zero. */
static const char *judge_call_check(const struct trial *trial, const struct summary *found)
{
	unsigned size = CLAMP(found->length, 1, 8);
	uint64_t code = elf_number(trial->bytes + found->length - size, size) << (64 - 8 * size);

	if (found->flow == FLOW_CALL && !trial->target->host->is_call(code))
		return "the call check misses it";
	/* The end of a longer instruction may look like a short call. */
	if (found->flow != FLOW_CALL && found->flow != FLOW_UNKNOWN &&
	    found->length == trial->target->host->code_alignment &&
	    !trial->space->has_false_calls && trial->target->host->is_call(code))
		return "the call check takes it";
	return NULL;
}

/* A load of several registers may have the PC at the end of its list. */
static bool has_odd_pc(const char *text)
{
	const char *pc = strstr(text, "pc");

	return pc && !(pc[2] == '}' && !strstr(text, "stm") && !strstr(text, "push"));
}

static void try_encoding(struct trial *trial)
{
	struct summary complete, library;
	const char *fault;
	struct insn insn;
	unsigned quirks;

	/* An invalid encoding may decode as anything, but must not overrun the list of operations.
	 */
	library_decoders[target_index(trial->target)](trial->bytes, 15, ADDRESS,
						      trial->space->variant, &library);
	if (!disassemble(trial->disassembler, trial->bytes, 15, ADDRESS, &trial->truth))
		return;
	quirks = quirks_of(trial);
	if (quirks & NOT_AN_INSTRUCTION ||
	    (quirks & NOT_WITH_PC && has_odd_pc(disassembly_text(trial->disassembler))))
		return;
	trial->valid++;
	trial->unknown_to_library += library.flow == FLOW_UNKNOWN;
	isa_decode(&trial->isa, trial->bytes, 15, ADDRESS, false, &insn);
	summarise(&insn, trial->target->sp_column, &complete);
	fault = trial->space->library_registers ? NULL : judge_complete(trial, &complete, quirks);
	if (!fault && library.flow != FLOW_UNKNOWN && library.length != trial->truth.length &&
	    !(quirks & OTHER_LENGTH))
		fault = "the library's length";
	if (!fault && !(quirks & LIBRARY_DIFFERS))
		fault = judge_library(trial, &complete, &library);
	if (!fault)
		fault = judge_call_check(trial, &complete);
	if (fault && g_hash_table_add(trial->reported, (void *)trial->truth.name))
		printf("%s: %s: %0*" PRIx64 " %s%s\n", trial->space->name, fault,
		       2 * MIN(trial->truth.length, 8),
		       elf_number(trial->bytes, MIN(trial->truth.length, 8)), trial->truth.name,
		       disassembly_text(trial->disassembler));
}

/* Spreads the low bits of @number over the set bits of @mask. */
static uint32_t deposit(uint64_t number, uint32_t mask)
{
	uint32_t word = 0;

	for (; mask; mask &= mask - 1, number >>= 1)
		word |= number & 1 ? mask & -mask : 0;
	return word;
}

static bool try_space(const struct space *space, uint64_t count)
{
	static const struct elf_file no_attributes;
	struct trial trial = { .space = space,
			       .target = target_find(space->machine, space->address_size),
			       .disassembler = disassembler_open(space->triple, space->features),
			       .quirks = g_hash_table_new(NULL, NULL),
			       .reported = g_hash_table_new(NULL, NULL) };
	const struct host *host = trial.target->host;
	uint64_t size = BIT(__builtin_popcount(space->free_bits)), seed = 1;

	trial.isa = *(host->choose_isa ? host->choose_isa(&no_attributes) : host->isa);
	trial.isa.variant = space->variant;
	count = MIN(count, size);
	for (uint64_t n = 0; n < count; n++) {
		/* An odd multiplier permutes the numbers below a power of two. */
		uint32_t word = space->fixed_bits | deposit(n * 0x9e3779b1, space->free_bits);

		for (unsigned i = 0; i < sizeof(trial.bytes); i++)
			trial.bytes[i] = i < 4 ? word >> 8 * i : random_next(&seed);
		try_encoding(&trial);
	}
	printf("%s: %" PRIu64 " of %" PRIu64 " encodings, %" PRIu64 " valid, %" PRIu64
	       " of them unknown to the library; %u opcodes, %u with faults\n",
	       space->name, count, size, trial.valid, trial.unknown_to_library,
	       g_hash_table_size(trial.quirks), g_hash_table_size(trial.reported));
	return trial.valid > count / 20 && !g_hash_table_size(trial.reported);
}

int main(int argc, char **argv)
{
	uint64_t count = argc > 1 ? g_ascii_strtoull(argv[1], NULL, 0) : 0;
	bool passed = count != 0;

	for (const struct space *space = spaces; space->name; space++)
		if (argc < 3 || g_str_has_prefix(space->name, argv[2]))
			passed &= try_space(space, count);
	return !passed;
}
