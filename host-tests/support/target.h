/* SPDX-License-Identifier: MIT */
/*
 * A made-up machine with one module and one stack, for the architecture on the include path.
 * With UNSPOOL_FOREIGN its memory is reached through the read hook; otherwise it is really at
 * these addresses. Its tables are never at theirs. All of it lies between guard pages.
 */
#ifndef SUPPORT_TARGET_H
#define SUPPORT_TARGET_H

#include <unspool/unspool.h>

#include "cfi.h"
#include "guard.h"
#include "test.h"

#define TARGET_CODE	  0x10000000
#define TARGET_CODE_SIZE  0x10000
#define TARGET_TABLES	  0x10020000
#define TARGET_RAM	  0x20000000
#define TARGET_RAM_SIZE	  0x400000
#define TARGET_STACK	  TARGET_RAM /* the rest of RAM is not declared */
#define TARGET_STACK_TOP  (TARGET_STACK + 0x1000)
#define TARGET_MAX_FRAMES 256

#ifdef UNSPOOL_REG_LR
#define TARGET_RETURN_REGISTER UNSPOOL_REG_LR
#else
#define TARGET_RETURN_REGISTER UNSPOOL_REG_PC
#endif

struct target {
	struct unspool_space space;
	struct unspool_module module;
	struct unspool_stack stack;
	struct unspool_regs regs;
	struct unspool_options options;
	struct cfi eh_frame, debug_frame; /* target_load() gives the module those in use */
	uint8_t *code, *ram;

	/* What target_walk() found. Each cursor stands at its frame. */
	size_t count;
	struct unspool_frame frames[TARGET_MAX_FRAMES];
	struct unspool_cursor cursors[TARGET_MAX_FRAMES];
	struct unspool_end end;
};

/* NULL unless all @size bytes exist. */
static inline uint8_t *target_memory(const struct target *t, uint64_t address, size_t size)
{
	if (address >= TARGET_CODE && address <= TARGET_CODE + TARGET_CODE_SIZE - size)
		return t->code + (address - TARGET_CODE);
	if (address >= TARGET_RAM && address <= TARGET_RAM + TARGET_RAM_SIZE - size)
		return t->ram + (address - TARGET_RAM);
	return NULL;
}

static inline bool target_read(void *context, unspool_addr address, void *to, size_t size)
{
	const uint8_t *from = target_memory(context, address, size);

	if (from)
		memcpy(to, from, size);
	return from;
}

static inline void target_write(struct target *t, uint64_t address, const void *from, size_t size)
{
	uint8_t *to = target_memory(t, address, size);

	if (!to)
		abort();
	memcpy(to, from, size);
}

/* Stores words, upwards from @address. */
#define target_poke(t, address, ...)                              \
	target_write(t, address, (unspool_addr[]){ __VA_ARGS__ }, \
		     sizeof((unspool_addr[]){ __VA_ARGS__ }))

/* Fills the code with calls, so that any address in it can be a return address. */
static inline void target_fill_with_calls(struct target *t)
{
	const uint32_t calls = UNSPOOL_ADDR_SIZE == 4 ? 0x47804780 /* blx r0 */
						      : 0xe8e8e8e8 /* call rel32 */;

	for (size_t at = 0; at < TARGET_CODE_SIZE; at += sizeof(calls))
		memcpy(t->code + at, &calls, sizeof(calls));
}

/* Frees all guarded memory, so one target exists at a time. */
static inline void target_init(struct target *t)
{
	guarded_free_all();
	memset(t, 0, sizeof(*t));
#ifdef UNSPOOL_FOREIGN
	t->code = guarded_alloc(TARGET_CODE_SIZE);
	t->ram = guarded_alloc(TARGET_RAM_SIZE);
	t->space.read = target_read;
#else
	t->code = guarded_alloc_at(TARGET_CODE, TARGET_CODE_SIZE);
	t->ram = guarded_alloc_at(TARGET_RAM, TARGET_RAM_SIZE);
#endif
	t->module.name = "kernel";
	t->module.text = (struct unspool_range){ TARGET_CODE, TARGET_CODE + TARGET_CODE_SIZE };
	t->stack = (struct unspool_stack){ { TARGET_STACK, TARGET_STACK_TOP }, "main" };
	t->space.modules = &t->module;
	t->space.stacks = &t->stack;
	t->space.module_count = t->space.stack_count = 1;
	t->space.context = t;

	t->eh_frame.address = TARGET_TABLES;
	t->eh_frame.address_size = UNSPOOL_ADDR_SIZE;
	t->eh_frame.return_register = TARGET_RETURN_REGISTER;
	t->eh_frame.text_base = TARGET_CODE;
	t->debug_frame = t->eh_frame;
	t->debug_frame.address += CFI_MAX_BYTES;
	t->debug_frame.debug_frame = true;
}

/* A copy of a table that belongs at @address. */
static inline struct unspool_bytes target_bytes(const void *bytes, size_t size, uint64_t address)
{
	const uint8_t *copy = guarded_copy(bytes, size);

	return (struct unspool_bytes){ copy, copy + size,
				       (unspool_addr)(address - (uintptr_t)copy) };
}

static inline struct unspool_bytes target_table(const struct cfi *cfi)
{
	return target_bytes(cfi->bytes, cfi->size, cfi->address);
}

static inline void target_load(struct target *t)
{
	if (t->eh_frame.size)
		t->module.eh_frame = target_table(&t->eh_frame);
	if (t->debug_frame.size)
		t->module.debug_frame = target_table(&t->debug_frame);
	t->space.generation++;
}

/* Sets the PC and SP, and leaves the other registers as they are. */
static inline void target_start(struct target *t, unspool_addr pc, unspool_addr sp,
				bool interrupted)
{
	unspool_regs_set_pc(&t->regs, pc, interrupted);
	unspool_regs_set(&t->regs, UNSPOOL_REG_SP, sp);
}

/* Walks with the tables that the module has now. */
static inline size_t target_rewalk(struct target *t)
{
	struct unspool_cursor cursor;

	unspool_start(&cursor, &t->space, &t->regs, &t->options);
	for (t->count = 0; unspool_next(&cursor, &t->frames[t->count]);) {
		t->cursors[t->count++] = cursor;
		assert_true(t->count < TARGET_MAX_FRAMES);
	}
	t->end = unspool_why(&cursor);
	return t->count;
}

static inline size_t target_walk(struct target *t)
{
	target_load(t);
	return target_rewalk(t);
}

/* The last walk found exactly these PCs, and ended for this reason. */
#define assert_trace(t, why, ...)                                                          \
	check_trace(t, why, (unspool_addr[]){ __VA_ARGS__ },                               \
		    sizeof((unspool_addr[]){ __VA_ARGS__ }) / UNSPOOL_ADDR_SIZE, __FILE__, \
		    __LINE__)

static inline void check_trace(const struct target *t, unsigned why, const unspool_addr *pcs,
			       size_t count, const char *file, int line)
{
	bool same = t->count == count && t->end.why == why;

	for (size_t i = 0; same && i < count; i++)
		same = t->frames[i].pc == pcs[i];
	if (same)
		return;
	print_error("wanted");
	for (size_t i = 0; i < count; i++)
		print_error(" %jx", (uintmax_t)pcs[i]);
	print_error(": %s\nfound ", unspool_stop_name(why));
	for (size_t i = 0; i < t->count; i++)
		print_error(" %jx%s", (uintmax_t)t->frames[i].pc, t->frames[i].sure ? "" : "?");
	print_error(": %s at %jx\n", unspool_stop_name(t->end.why), (uintmax_t)t->end.where);
	_fail(file, line);
}

#endif
