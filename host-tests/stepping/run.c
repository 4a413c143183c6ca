// SPDX-License-Identifier: MIT
/* Loads an image as Linux loads a static program, which suits bare-metal ones too, and runs it. */
#include <errno.h>
#include <inttypes.h>

#include "pack/pack.h"
#include "stepping.h"

#define HEAP_START	 0x60000000
#define HEAP_SIZE	 0x4000000
#define MAX_INSTRUCTIONS 2000000000
#define JUNK		 0xa5

#define DECLARE(name) extern const struct any_walker walker_##name;
#define LIST(name)    &walker_##name,
TARGETS(DECLARE)
static const struct any_walker *const walkers[] = { TARGETS(LIST) };

enum mark {
	MARK_SEEN = 1,
	MARK_FUNCTION = 2
};

struct runner {
	struct run *run;
	uint64_t code, code_size, exit, heap_end;
	uint8_t *marks; /* enum mark, for each byte of code */
	uint64_t last, next, instructions;
	bool last_was_new, exited;
};

/* An interrupt has overwritten whatever lay below SP. */
bool run_read(void *context, uint64_t address, void *to, size_t size)
{
	const struct run *run = context;
	const uint8_t *bytes;
	size_t left;

	if (address >= STACK_START && address + size <= STACK_TOP) {
		if (address + run->machine.processor->red_zone < run->sp)
			memset(to, JUNK, size);
		else
			memcpy(to, run->stack + (address - STACK_START), size);
		return true;
	}
	bytes = image_bytes(run->image, address, &left);
	if (left < size)
		return false;
	memcpy(to, bytes, size);
	return true;
}

void run_frame(const struct run *run, uint64_t pc, uint64_t columns, struct walked_frame *frame)
{
	const struct machine *machine = &run->machine;

	frame->pc = pc;
	frame->sp = machine_get(machine, machine->target->sp_column);
	frame->known = columns & ((UINT64_C(1) << machine->registers) - 1);
	for (unsigned reg = 0; reg < machine->registers; reg++)
		if (columns >> reg & 1)
			frame->regs[reg] = machine_get(machine, reg);
}

/* Each new address is checked, and so is the callee of each new call. */
static void at_instruction(uc_engine *engine, uint64_t pc, uint32_t size, void *context)
{
	struct runner *runner = context;
	uint8_t *mark = &runner->marks[pc - runner->code];
	bool is_new, called = false;

	runner->exited = pc == runner->exit;
	if (runner->exited || pc - runner->code >= runner->code_size ||
	    runner->instructions++ == MAX_INSTRUCTIONS) {
		uc_emu_stop(engine);
		return;
	}
	if (runner->last && (pc != runner->next || *mark & MARK_FUNCTION))
		called = shadow_transfer(runner->run, runner->last, runner->next, pc);
	is_new = !(*mark & MARK_SEEN);
	runner->run->totals.addresses += is_new;
	if (is_new || (called && runner->last_was_new))
		judge_address(runner->run, pc);
	*mark |= MARK_SEEN;
	runner->last = pc;
	runner->next = pc + size;
	runner->last_was_new = is_new;
}

/* @request is Linux's struct user_desc: an entry of the GDT, which this chooses, and a base. */
static uint64_t set_thread_area(uc_engine *engine, uint64_t request)
{
	/* Unicorn looks at the stack's segment again once any is loaded, so that needs one too. */
	uint64_t entries[] = { 0, 0x00cff3000000ffff, 0x00cf93000000ffff };
	const uc_x86_mmr gdt = { .base = STACK_START, .limit = sizeof(entries) - 1 };
	uint32_t entry = 1, base = 0, stack_selector = 2 * sizeof(entries[0]);

	uc_mem_write(engine, request, &entry, sizeof(entry));
	uc_mem_read(engine, request + sizeof(entry), &base, sizeof(base));
	entries[entry] |= (uint64_t)(base & 0xffffff) << 16 | (uint64_t)(base >> 24) << 56;
	uc_mem_write(engine, gdt.base, entries, sizeof(entries));
	uc_reg_write(engine, UC_X86_REG_GDTR, &gdt);
	return uc_reg_write(engine, UC_X86_REG_SS, &stack_selector);
}

static void at_system_call(uc_engine *engine, void *context)
{
	struct runner *runner = context;
	const struct processor *processor = runner->run->machine.processor;
	uint64_t number = 0, arguments[2] = { 0 }, result = (uint64_t)-ENOSYS;

	uc_reg_read(engine, processor->system.number, &number);
	for (size_t i = 0; i < G_N_ELEMENTS(arguments); i++)
		uc_reg_read(engine, processor->system.arguments[i], &arguments[i]);
	if (number == processor->system.brk) {
		if (arguments[0] - HEAP_START <= HEAP_SIZE)
			runner->heap_end = arguments[0];
		result = runner->heap_end;
	} else if (number == processor->system.futex) {
		result = 0;
	} else if (processor->system.tls && number == processor->system.set_tls) {
		result = uc_reg_write(engine, processor->system.tls, &arguments[1]);
	} else if (number && number == processor->system.set_thread_area) {
		result = set_thread_area(engine, arguments[0]);
	}
	uc_reg_write(engine, processor->system.result, &result);
}

/* Any exception but a system call's leaves the PC where it was. */
static void at_interrupt(uc_engine *engine, G_GNUC_UNUSED uint32_t number, void *context)
{
	const struct runner *runner = context;
	const struct machine *machine = &runner->run->machine;

	if (machine->processor->system.brk &&
	    machine_get(machine, machine->target->pc_column) == runner->next)
		at_system_call(engine, context);
	else
		uc_emu_stop(engine);
}

static void load_sections(struct run *run)
{
	const struct image *image = run->image;
	const struct image_section *sections = array_data(image->sections);
	g_autofree char *file = NULL;
	struct range header;
	size_t size;

	machine_map(&run->machine, sections->start, sections[image->sections->len - 1].end);
	if (image_lookup(image, "__ehdr_start", &header) &&
	    g_file_get_contents(image->path, &file, &size, NULL))
		uc_mem_write(run->machine.engine, header.start, file,
			     MIN(size, sections->start - header.start));
	for_each_in(struct image_section, section, image->sections)
		if (section->bytes)
			uc_mem_write(run->machine.engine, section->start, section->bytes,
				     section->end - section->start);
}

/* One empty argument, no environment, and the two auxiliary values that glibc insists on. */
static void load_stack(struct run *run)
{
	enum {
		PAGE_SIZE_TAG = 6,
		RANDOM_TAG = 25
	};
	const uint64_t zeros = STACK_TOP - 0x20, sp = STACK_TOP - 0x100;
	const uint64_t words[] = { 1, zeros, 0, 0, PAGE_SIZE_TAG, 0x1000, RANDOM_TAG, zeros };
	struct machine *machine = &run->machine;
	unsigned word = machine->target->address_size;

	run->stack = g_malloc0(STACK_SIZE);
	uc_mem_map_ptr(machine->engine, STACK_START, STACK_SIZE, UC_PROT_READ | UC_PROT_WRITE,
		       run->stack);
	uc_mem_map(machine->engine, HEAP_START, HEAP_SIZE, UC_PROT_READ | UC_PROT_WRITE);
	for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
		uc_mem_write(machine->engine, sp + i * word, &words[i], word);
	machine_set(machine, machine->target->sp_column, sp);
}

static bool execute(struct run *run, uint64_t exit, GError **error)
{
	const struct image *image = run->image;
	const struct range *code = array_data(image->code);
	const struct machine *machine = &run->machine;
	int instruction = machine->processor->system.instruction;
	uint64_t size = code[image->code->len - 1].end - code->start;
	g_autofree uint8_t *marks = g_malloc0(size);
	struct runner runner = { run, code->start, size, exit, HEAP_START, .marks = marks };
	uint32_t status;
	uc_hook hook;
	uc_err fault;

	for_each_in(struct symbol, function, image->functions)
		if (function->start - code->start < size)
			marks[function->start - code->start] = MARK_FUNCTION;
	uc_hook_add(machine->engine, &hook, UC_HOOK_CODE, at_instruction, &runner, 1, 0);
	if (instruction)
		uc_hook_add(machine->engine, &hook, UC_HOOK_INSN, at_system_call, &runner, 1, 0,
			    instruction);
	else
		uc_hook_add(machine->engine, &hook, UC_HOOK_INTR, at_interrupt, &runner, 1, 0);

	fault = uc_emu_start(machine->engine, image->elf->entry | machine->thumb, 0, 0, 0);
	if (!runner.exited)
		return fail(error, "%s: it stopped at %s: %s", image->path,
			    spot(image, runner.last), uc_strerror(fault));
	status = machine->processor->stack_arguments
			 ? machine_load(machine, machine_get(machine, machine->target->sp_column) +
							 machine->target->address_size)
			 : machine_get(machine, machine->argument);
	if (status)
		return fail(error, "%s: it exited with status %" PRIu32, image->path, status);
	return true;
}

bool run_image(struct run *run, GError **error)
{
	const struct pack_options options = { .no_names = true, .force = true };
	const struct image *image = run->image;
	struct range exit;
	bool finished;

	if (!image_lookup(image, "_exit", &exit))
		return fail(error, "%s: it has no _exit", image->path);
	if (run->tables & 1 << TABLES_PACKED) {
		run->walked.packed = pack_image(image, &options, NULL, error);
		if (!run->walked.packed)
			return false;
	}
	machine_open(&run->machine, image->target);
	run->walked = (struct walked_image){ image, run->walked.packed, run->machine.registers,
					     run->machine.processor->red_zone, run };
	load_sections(run);
	load_stack(run);
	run->walker = walkers[target_index(image->target)];
	for (enum table_choice tables = 0; tables < TABLE_KINDS; tables++)
		if (run->tables & 1 << tables)
			run->spaces[tables] = run->walker->open(&run->walked, tables);
	run->doubts = g_ptr_array_new_with_free_func(g_free);

	finished = execute(run, exit.start & ~(uint64_t)run->machine.thumb, error);
	judge_finish(run);

	g_ptr_array_unref(run->doubts);
	for (enum table_choice tables = 0; tables < TABLE_KINDS; tables++)
		g_free(run->spaces[tables]);
	g_clear_pointer(&run->walked.packed, g_bytes_unref);
	uc_close(run->machine.engine);
	g_free(run->stack);
	return finished;
}
