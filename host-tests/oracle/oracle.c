// SPDX-License-Identifier: MIT
/*
 * One step from both ends of every CFI row of real libraries, beside elfutils' libdw. Each register
 * and each word of the made-up memory has its own value, so equal results mean equal rules.
 */
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include <unspool/unspool.h>

#include "support/random.h"
#include "support/test.h"

#define LIBRARIES  "/usr/lib/x86_64-linux-gnu/"
#define STACK	   (1UL << 32)
#define MEMORY_END (1UL << 44)
#define GENERAL	   16

static const struct unspool_stack stack = { { STACK, MEMORY_END }, NULL };
static struct unspool_module module;
static unspool_addr pc, return_address;

/* Above its own address, so that it will do as a CFA, and inside the module, as a PC. */
static unspool_addr word_at(unspool_addr address)
{
	uint64_t seed = address;

	return address + 0x100000 + 8 * random_below(&seed, 1 << 28);
}

static bool read_word(void *context, unspool_addr address, void *to, size_t size)
{
	unspool_addr word = word_at(address);

	(void)context;
	if (address + size == return_address)
		return false; /* there is no code in which to look for the call */
	return size <= sizeof(word) && memcpy(to, &word, size);
}

static const struct unspool_space space = {
	.modules = &module,
	.module_count = 1,
	.stacks = &stack,
	.stack_count = 1,
	.read = read_word,
};

static unspool_addr register_value(unspool_addr reg)
{
	assert_true(reg <= UNSPOOL_REG_RIP);
	if (reg == UNSPOOL_REG_RIP)
		return pc;
	return 2 * STACK + (reg == UNSPOOL_REG_RSP ? 0 : (reg + 1) << 24);
}

static unspool_addr binary(unsigned operation, unspool_addr a, unspool_addr b)
{
	switch (operation) {
	case DW_OP_plus:
		return a + b;
	case DW_OP_minus:
		return a - b;
	case DW_OP_mul:
		return a * b;
	case DW_OP_and:
		return a & b;
	case DW_OP_shl:
		return b < 64 ? a << b : 0;
	case DW_OP_ge:
		return (int64_t)a >= (int64_t)b;
	}
	fail_msg("%lx: operation %x is new to this test", pc, operation);
	return 0;
}

/* The result of one of libdw's expressions. */
static unspool_addr evaluate(const Dwarf_Op *op, size_t count, unspool_addr cfa)
{
	unspool_addr values[64] = { 0 }, *top = values + 2;

	assert_true(count < ARRAY_SIZE(values) - 2);
	for (; count; count--, op++) {
		if (op->atom == DW_OP_call_frame_cfa)
			*++top = cfa;
		else if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
			*++top = op->atom - DW_OP_lit0;
		else if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts)
			*++top = op->number;
		else if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
			*++top = register_value(op->atom - DW_OP_breg0) + op->number;
		else if (op->atom == DW_OP_bregx || op->atom == DW_OP_regx)
			*++top = register_value(op->number) + op->number2;
		else if (op->atom == DW_OP_plus_uconst)
			*top += op->number;
		else if (op->atom == DW_OP_deref)
			*top = word_at(*top);
		else if (op->atom == DW_OP_drop)
			top--;
		else if (op->atom != DW_OP_stack_value)
			top--, *top = binary(op->atom, top[0], top[1]);
	}
	return *top;
}

struct place {
	enum unspool_reg_state state;
	unspool_addr value, address;
};

static struct place our_place(const struct unspool_cursor *cursor, unsigned reg)
{
	struct place place = { 0 };

	place.state = unspool_reg(cursor, reg, &place.value);
	if (!unspool_reg_address(cursor, reg, &place.address))
		place.address = 0;
	return place;
}

/* Returns false if libdw's answer may be a default of its own, which need not be the ABI's. */
static bool their_place(Dwarf_Frame *row, unsigned reg, unspool_addr cfa, struct place *place)
{
	Dwarf_Op storage[3], *ops;
	size_t count;

	assert_int_equal(dwarf_frame_register(row, (int)reg, storage, &ops, &count), 0);
	*place = (struct place){ UNSPOOL_REG_KNOWN, register_value(reg), 0 };
	if (!count) {
		if (ops)
			*place = (struct place){ UNSPOOL_REG_UNDEFINED, 0, 0 };
		return false;
	}
	place->value = evaluate(ops, count, cfa);
	if (ops[count - 1].atom != DW_OP_stack_value && ops[0].atom != DW_OP_regx) {
		place->address = place->value;
		place->value = word_at(place->address);
	}
	return true;
}

static struct place abi_place(unsigned reg)
{
	if (reg == UNSPOOL_REG_RBX || reg == UNSPOOL_REG_RBP || reg >= UNSPOOL_REG_R12)
		return (struct place){ UNSPOOL_REG_KNOWN, register_value(reg), 0 };
	return (struct place){ UNSPOOL_REG_LOST, 0, 0 };
}

static bool same_place(struct place a, struct place b)
{
	return a.state == b.state && a.value == b.value && a.address == b.address;
}

/* Leaves @cursor at the caller, if there is one. */
static bool step(struct unspool_cursor *cursor, struct unspool_frame *frame)
{
	struct unspool_regs regs = { 0 };

	for (unsigned reg = 0; reg < GENERAL; reg++)
		unspool_regs_set(&regs, reg, register_value(reg));
	unspool_regs_set_pc(&regs, pc, true);
	unspool_start(cursor, &space, &regs, NULL);
	assert_true(unspool_next(cursor, frame));
	return unspool_next(cursor, frame) && frame->source == UNSPOOL_SOURCE_EH_FRAME;
}

static void check_row(Dwarf_Frame *row)
{
	struct unspool_cursor cursor;
	struct unspool_frame frame;
	bool stepped, returns, is_trap;
	int return_column = dwarf_frame_info(row, NULL, NULL, &is_trap);
	struct place theirs;
	unspool_addr cfa;
	Dwarf_Op *ops;
	size_t count;

	assert_int_equal(dwarf_frame_cfa(row, &ops, &count), 0);
	cfa = evaluate(ops, count, 0);
	returns = their_place(row, return_column, cfa, &theirs);
	return_address = returns ? theirs.value : 0;
	stepped = step(&cursor, &frame);
	if (!returns) {
		assert_int_equal(theirs.state, UNSPOOL_REG_UNDEFINED);
		assert_int_equal(unspool_why(&cursor).why, UNSPOOL_STOP_COMPLETE);
		return;
	}
	if (!stepped)
		fail_msg("%lx: %s", pc, unspool_stop_name(unspool_why(&cursor).why));
	if (frame.pc != theirs.value || frame.interrupted != is_trap)
		fail_msg("%lx: the return address differs", pc);

	for (unsigned reg = 0; reg < GENERAL; reg++) {
		bool is_explicit = their_place(row, reg, cfa, &theirs);
		struct place ours = our_place(&cursor, reg);

		if (reg == UNSPOOL_REG_RSP)
			ours.address = theirs.address;
		if (!same_place(ours, theirs) && (is_explicit || !same_place(ours, abi_place(reg))))
			fail_msg("%lx: register %u is %lx, not %lx", pc, reg, ours.value,
				 theirs.value);
	}
}

static void check_gap(void)
{
	struct unspool_cursor cursor;
	struct unspool_frame frame;

	if (step(&cursor, &frame))
		fail_msg("%lx: libdw has no rule here", pc);
}

static struct unspool_bytes section_bytes(Elf *elf, const char *name)
{
	GElf_Shdr header;
	size_t names;

	assert_int_equal(elf_getshdrstrndx(elf, &names), 0);
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		const char *start;

		assert_non_null(gelf_getshdr(section, &header));
		start = elf_rawfile(elf, NULL) + header.sh_offset;
		if (!strcmp(elf_strptr(elf, names, header.sh_name), name))
			return (struct unspool_bytes){ start, start + header.sh_size,
						       header.sh_addr - (uintptr_t)start };
	}
	fail_msg("no %s", name);
	return (struct unspool_bytes){ 0 };
}

static void check_rows(Dwarf_CFI *cfi)
{
	/* Linkers put all code before the tables. */
	unspool_addr limit = (uintptr_t)module.eh_frame.start + module.eh_frame.shift;
	bool in_gap = false;
	size_t rows = 0;

	for (pc = 0; pc < limit; pc++) {
		Dwarf_Frame *row;
		Dwarf_Addr end;

		if (dwarf_cfi_addrframe(cfi, pc, &row)) {
			if (!in_gap)
				check_gap();
			in_gap = true;
			continue;
		}
		in_gap = false;
		check_row(row);
		dwarf_frame_info(row, NULL, &end, NULL);
		pc = end - 1;
		check_row(row);
		free(row);
		rows++;
	}
	print_message("%zu rows, by %s\n", rows, module.index.start ? "index" : "header");
	assert_true(rows > 10000);
}

static void check_library(const char *path)
{
	int file = open(path, O_RDONLY);
	Elf *elf = (elf_version(EV_CURRENT), elf_begin(file, ELF_C_READ_MMAP, NULL));
	Dwarf_CFI *cfi = dwarf_getcfi_elf(elf);
	uint32_t *index;
	size_t words;

	assert_non_null(cfi);
	module = (struct unspool_module){
		.text = { 0, MEMORY_END },
		.eh_frame = section_bytes(elf, ".eh_frame"),
		.eh_frame_hdr = section_bytes(elf, ".eh_frame_hdr"),
		.red_zone = true,
		.execute_only = true,
	};
	check_rows(cfi);

	module.eh_frame_hdr = (struct unspool_bytes){ 0 };
	words = unspool_index(&module, NULL, 0);
	index = calloc(words, sizeof(*index));
	unspool_index(&module, index, words);
	assert_non_null(module.index.start);
	check_rows(cfi);

	free(index);
	dwarf_cfi_end(cfi);
	elf_end(elf);
	close(file);
}

TEST(every_row_of_libc_agrees_with_libdw)
{
	check_library(LIBRARIES "libc.so.6");
}

TEST(every_row_of_libstdcxx_agrees_with_libdw)
{
	check_library(LIBRARIES "libstdc++.so.6");
}

TEST(every_row_of_libcrypto_agrees_with_libdw)
{
	check_library(LIBRARIES "libcrypto.so.3");
}

int main(int argc, char **argv)
{
	return run_all_tests(argc, argv, NULL);
}
