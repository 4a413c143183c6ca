// SPDX-License-Identifier: MIT
/* unspool, set up in each of the ways that are timed, through its public interface alone. */
#include <err.h>
#include <errno.h>
#include <glib.h>
#include <unspool/posix.h>

#include "bench.h"
#include "workload.h"

static struct unspool_space dwarf, packed, fast, frame_pointers;
static struct unspool_cache small_cache;
static const struct unspool_options with_small_cache = { .cache = &small_cache };
static struct unspool_options with_dwarf_cache, with_packed_cache, with_fast_cache;

/*
 * A cache as large as libunwind's grows to be. That starts with 16,384 entries of 16 bytes, and
 * quadruples when half are in use. A generated function has 2.5 call sites on average.
 */
static struct unspool_cache *new_cache(void)
{
	size_t slots = 16384;

	while (slots / 2 <= function_count * 5 / 2)
		slots *= 4;
	return unspool_cache_init(g_malloc(UNSPOOL_CACHE_SIZE(slots)), UNSPOOL_CACHE_SIZE(slots));
}

static struct unspool_module *copy_space(struct unspool_space *to, const struct unspool_space *from)
{
	struct unspool_module *modules =
		g_memdup2(from->modules, from->module_count * sizeof(*modules));

	*to = *from;
	to->modules = modules;
	return modules;
}

static void add_index(struct unspool_module *module)
{
	size_t words = unspool_index(module, NULL, 0);

	unspool_index(module, g_new(uint32_t, words), words);
}

/* Traces pass through the program and libc. A module with no table here would end them early. */
static void use_tables(struct unspool_space *space, const struct unspool_space *process,
		       const char *folder, const char *suffix)
{
	struct unspool_module *module = copy_space(space, process);

	for (size_t n = 0; n < space->module_count; n++, module++) {
		g_autofree char *name =
			g_path_get_basename(n ? module->name : program_invocation_name);
		g_autofree char *path = g_strconcat(folder, "/", name, suffix, NULL);
		struct unspool_bytes none = { 0 };
		char *table;
		size_t size;

		module->eh_frame = module->eh_frame_hdr = none;
		if (g_file_get_contents(path, &table, &size, NULL))
			module->packed = (struct unspool_bytes){ table, table + size, 0 };
	}
}

static void use_frame_pointers(const struct unspool_space *process)
{
	static struct unspool_module program;
	static struct unspool_stack stack;

	program.text = process->modules[0].text;
	program.frame_pointers = true;
	stack.range.start = process->stacks[0].range.start;
	stack.range.end = (unspool_addr)frame_pointer_top;
	frame_pointers = (struct unspool_space){
		.modules = &program, .module_count = 1, .stacks = &stack, .stack_count = 1
	};
}

void ours_open(const char *tables)
{
	static struct unspool_process process;
	const struct unspool_space *space = unspool_process_scan(&process);
	struct unspool_module *modules;

	if (!space)
		err(1, "unspool_process_scan");
	modules = copy_space(&dwarf, space);
	for (size_t n = 0; n < dwarf.module_count; n++)
		add_index(&modules[n]);
	use_tables(&packed, space, tables, ".table");
	use_tables(&fast, space, tables, ".fast");
	use_frame_pointers(space);
	with_dwarf_cache.cache = new_cache();
	with_packed_cache.cache = new_cache();
	with_fast_cache.cache = new_cache();
}

size_t trace_fast(uintptr_t *pcs)
{
	return unspool_backtrace(&fast, pcs, MAX_PCS, NULL, NULL);
}

size_t trace_fast_small_cache(uintptr_t *pcs)
{
	return unspool_backtrace(&fast, pcs, MAX_PCS, &with_small_cache, NULL);
}

size_t trace_packed_cached(uintptr_t *pcs)
{
	return unspool_backtrace(&packed, pcs, MAX_PCS, &with_packed_cache, NULL);
}

size_t trace_fast_cached(uintptr_t *pcs)
{
	return unspool_backtrace(&fast, pcs, MAX_PCS, &with_fast_cache, NULL);
}

size_t trace_packed(uintptr_t *pcs)
{
	return unspool_backtrace(&packed, pcs, MAX_PCS, NULL, NULL);
}

size_t trace_dwarf(uintptr_t *pcs)
{
	return unspool_backtrace(&dwarf, pcs, MAX_PCS, NULL, NULL);
}

size_t trace_dwarf_cached(uintptr_t *pcs)
{
	return unspool_backtrace(&dwarf, pcs, MAX_PCS, &with_dwarf_cache, NULL);
}

size_t trace_frame_pointers(uintptr_t *pcs)
{
	return unspool_backtrace(&frame_pointers, pcs, MAX_PCS, NULL, NULL);
}

static size_t trace_cursor(const struct unspool_space *space, uintptr_t *pcs)
{
	struct unspool_cursor cursor;
	struct unspool_frame frame;
	struct unspool_regs regs;
	size_t count = 0;

	unspool_capture(&regs);
	unspool_start(&cursor, space, &regs, NULL);
	while (count < MAX_PCS && unspool_next(&cursor, &frame))
		pcs[count++] = frame.pc;
	return count;
}

size_t trace_packed_cursor(uintptr_t *pcs)
{
	return trace_cursor(&packed, pcs);
}

size_t trace_dwarf_cursor(uintptr_t *pcs)
{
	return trace_cursor(&dwarf, pcs);
}
