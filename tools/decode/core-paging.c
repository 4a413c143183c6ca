// SPDX-License-Identifier: MIT
/*
 * A dump of physical memory is read through the kernel's page tables. On AArch64 and RISC-V it does
 * not say where those are, so each page is tried as their root, in each format. Many wrong ones map
 * an address to something, so those that are left are judged by the traces that they give.
 */
#include "../base/numbering.h"
#include "../target/host.h"
#include "core-internal.h"
#include "machine.h"

#define SMALLEST_PAGE	 0x1000U
#define MIN_ADDRESS_BITS 25
#define MAX_ADDRESS_BITS 57

/* Tables that agree on this many pages from SP up are taken to agree on the whole stack. */
#define COMPARED_PAGES 4

static const uint8_t page_sizes[] = { 12, 14, 16 }; /* in bits */

static bool read_physical(void *crash, uint64_t address, void *to, size_t size)
{
	return crash_read(crash, address, to, size);
}

static bool translate(const struct crash *crash, struct page_tables tables, uint64_t *address)
{
	struct physical_memory memory = { read_physical, (void *)crash };

	return crash->target->host->follow_tables(tables, memory, address) &&
	       ranges_find(crash->memory, *address);
}

bool task_read(const struct crash *crash, const struct crash_task *task, uint64_t address, void *to,
	       size_t size)
{
	if (!task->tables.page_bits)
		return crash_read(crash, address, to, size) ||
		       (task->shift && crash_read(crash, address + task->shift, to, size));
	while (size) {
		size_t part = MIN(size, SMALLEST_PAGE - address % SMALLEST_PAGE);
		uint64_t physical = address;

		if (!translate(crash, task->tables, &physical) ||
		    !crash_read(crash, physical, to, part))
			return false;
		to = (uint8_t *)to + part;
		address += part;
		size -= part;
	}
	return true;
}

uint64_t task_column(const struct crash *crash, const struct crash_task *task, unsigned column)
{
	uint64_t value = 0;

	task_register(task, crash->target->dwarf_number(column), &value);
	return value;
}

const struct crash_module *core_module_at(const struct crash *crash, uint64_t address)
{
	for_each_in(struct crash_module, module, crash->modules)
		if (build_holds_code(module->build, link_address(crash, module, address)))
			return module;
	return NULL;
}

static void add_root(GArray *roots, uint64_t root)
{
	if (!roots->len || g_array_index(roots, uint64_t, roots->len - 1) < root)
		g_array_append_val(roots, root);
}

/* Most of memory is blank, and cannot be a table. A large table may begin with a blank page. */
static GArray *possible_roots(const struct crash *crash)
{
	static const uint8_t blank[SMALLEST_PAGE];
	GArray *roots = array_of(uint64_t);

	for_each_in(struct crash_memory, piece, crash->memory) {
		for (uint64_t at = -piece->start % SMALLEST_PAGE;
		     at + SMALLEST_PAGE <= piece->end - piece->start; at += SMALLEST_PAGE)
			if (memcmp(piece->bytes + at, blank, sizeof(blank)) != 0)
				for (size_t n = G_N_ELEMENTS(page_sizes); n--;)
					add_root(roots, (piece->start + at) >>
								page_sizes[n] << page_sizes[n]);
	}
	return roots;
}

static void add_if_mapping(const struct crash *crash, struct page_tables tables, uint64_t address,
			   GArray *found)
{
	if (translate(crash, tables, &address))
		g_array_append_val(found, tables);
}

/* All the tables that may be @task's and that map @address to memory, the widest first. */
static GArray *tables_that_map(struct core *core, const struct crash_task *task, uint64_t address)
{
	const struct crash *crash = core->crash;
	const struct host *host = crash->target->host;
	struct page_tables tables = { .upper = address >> 63 };
	GArray *found = array_of(struct page_tables);

	if (task->tables.page_bits)
		add_if_mapping(crash, task->tables, address, found);
	if (!core->is_physical || !host->follow_tables || host->noted_tables)
		return found;
	if (!core->roots)
		core->roots = possible_roots(crash);
	for (tables.address_bits = MAX_ADDRESS_BITS; tables.address_bits >= MIN_ADDRESS_BITS;
	     tables.address_bits--) {
		for (size_t n = 0; n < G_N_ELEMENTS(page_sizes); n++) {
			tables.page_bits = page_sizes[n];
			for_each_in(uint64_t, root, core->roots) {
				tables.root = *root;
				add_if_mapping(crash, tables, address, found);
			}
		}
	}
	return found;
}

/* A signature takes the bits that addresses leave over. */
static uint64_t signature_mask(const struct crash *crash, struct page_tables tables)
{
	return crash->target->host->mask_note && tables.page_bits
		       ? UINT64_MAX << tables.address_bits
		       : crash->signature_mask;
}

struct trial {
	GArray *pcs; /* uint64_t: of the frames, for as long as they fit the code */
	bool complete;
};

static struct trial try_tables(const struct crash *real, const struct crash_task *task,
			       struct page_tables tables)
{
	const struct machine_ops *machine = machine_of(real->target);
	g_autoptr(GArray) registers = array_of(struct crash_register);
	g_autoptr(GArray) frames = array_of(struct crash_frame);
	struct crash_task from = *task, walked = { .registers = registers, .frames = frames };
	struct trial trial = { .pcs = array_of(uint64_t) };
	struct crash crash = *real;

	from.tables = tables;
	crash.signature_mask = signature_mask(real, tables);
	machine->walk(&crash, &from, &walked);
	for_each_in(struct crash_frame, frame, frames) {
		const struct crash_module *module = core_module_at(&crash, frame_site(frame));

		if (!module ||
		    (!frame->interrupted && !machine->follows_call(&crash, module, frame->pc)))
			return trial;
		g_array_append_val(trial.pcs, frame->pc);
	}
	trial.complete = task_is_complete(&walked);
	return trial;
}

static bool maps_to(const struct crash *crash, struct page_tables tables, uint64_t address,
		    uint64_t physical)
{
	return translate(crash, tables, &address) && address == physical;
}

/* How many frames @task has if @copy runs where @tables put it. 0 if they do not put it at its PC.
 */
static unsigned try_bias(const struct crash *real, const struct crash_task *task,
			 const struct image_copy *copy, struct page_tables tables, uint64_t *bias)
{
	uint64_t pc = task_column(real, task, real->target->pc_column), linked = pc;
	uint64_t sp = task_column(real, task, real->target->sp_column) - 1, stack = sp;
	g_autoptr(GArray) modules = NULL, pcs = NULL;
	struct crash crash = *real;
	struct trial trial;

	translate(real, tables, &linked);
	linked -= copy->shift;
	*bias = pc - linked;
	if (!build_holds_code(copy->build, linked) ||
	    !maps_to(real, tables, copy->landmark + *bias, copy->landmark + copy->shift))
		return 0;
	crash.modules = modules = array_of(struct crash_module);
	g_array_append_vals(modules, &(struct crash_module){ .build = copy->build, .bias = *bias },
			    1);
	trial = try_tables(&crash, task, tables);
	pcs = trial.pcs;
	if (task->tables.page_bits)
		return MAX(pcs->len, 1);
	/* One stray word can map a large page. Tables that were sought must do more than that. */
	if (!translate(real, tables, &stack))
		return 0;
	return pcs->len > 1 || trial.complete || sp - stack != *bias - copy->shift ? pcs->len : 0;
}

bool core_find_bias(struct core *core, const struct image_copy *copy, uint64_t *bias)
{
	const struct crash *crash = core->crash;

	for_each_task(task, crash) {
		g_autoptr(GArray) found = tables_that_map(
			core, task, task_column(crash, task, crash->target->pc_column));
		unsigned best = 0;
		bool is_tied = false;

		for_each_in(struct page_tables, tables, found) {
			uint64_t tried;
			unsigned frames = try_bias(crash, task, copy, *tables, &tried);

			if (frames > best) {
				best = frames;
				*bias = tried;
				is_tied = false;
			}
			is_tied |= frames && frames == best && tried != *bias;
		}
		if (best && !is_tied)
			return true;
	}
	return false;
}

/* False if tables that are the same in all that a walk from @sp would use were met before. */
static bool is_new(const struct crash *crash, struct numbering *met, struct page_tables tables,
		   uint64_t sp)
{
	uint64_t key[COMPARED_PAGES + 1] = { [COMPARED_PAGES] = signature_mask(crash, tables) };
	unsigned count = met->count;

	for (unsigned n = 0; n < COMPARED_PAGES; n++) {
		key[n] = sp + n * SMALLEST_PAGE;
		if (!translate(crash, tables, &key[n]))
			key[n] = 0;
	}
	return number_of(met, key, sizeof(key)) == count;
}

static bool contradict(const GArray *a, const GArray *b)
{
	size_t shared = MIN(a->len, b->len);

	return shared && memcmp(a->data, b->data, shared * sizeof(uint64_t)) != 0;
}

static bool is_better(struct trial a, struct trial b)
{
	return a.pcs->len > b.pcs->len || (a.pcs->len == b.pcs->len && a.complete && !b.complete);
}

/* Sets task->tables if some give a better trace than @best. False if two give different ones. */
static bool choose_tables(struct core *core, struct crash_task *task, uint64_t sp,
			  struct trial *best)
{
	g_autoptr(GArray) found = tables_that_map(core, task, sp);
	struct numbering met = { 0 };
	bool agreed = true;

	for_each_in(struct page_tables, tables, found) {
		struct trial trial;

		if (!is_new(core->crash, &met, *tables, sp))
			continue;
		trial = try_tables(core->crash, task, *tables);
		agreed = agreed && !contradict(trial.pcs, best->pcs);
		if (is_better(trial, *best)) {
			task->tables = *tables;
			g_array_unref(best->pcs);
			*best = trial;
		} else {
			g_array_unref(trial.pcs);
		}
	}
	numbering_clear(&met);
	return agreed;
}

static void find_stack(struct core *core, struct crash_task *task)
{
	struct crash *crash = core->crash;
	uint64_t sp = task_column(crash, task, crash->target->sp_column);
	const char *name = task->name ? task->name : "thread 1";
	uint8_t byte;

	if (!task->tables.page_bits) {
		struct trial best = try_tables(crash, task, task->tables);
		bool agreed = best.complete || choose_tables(core, task, sp, &best);

		g_array_unref(best.pcs);
		if (!agreed) {
			crash_remark(crash->faults,
				     "the dump does not say which page tables %s used, and two "
				     "give different traces",
				     name);
			task->unsure = true;
		}
	}
	crash->signature_mask = signature_mask(crash, task->tables);
	/* An empty stack has its SP just above it. */
	if (!task_read(crash, task, sp, &byte, 1) && !task_read(crash, task, sp - 1, &byte, 1))
		crash_remark(crash->faults, "no page tables in the dump lead to the stack of %s",
			     name);
}

void core_find_stacks(struct core *core)
{
	struct crash *crash = core->crash;

	for_each_task(task, crash)
		if (core->is_physical && crash->target->host->follow_tables &&
		    core_module_at(crash, task_column(crash, task, crash->target->pc_column)))
			find_stack(core, task);
}
