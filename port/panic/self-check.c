// SPDX-License-Identifier: MIT
/* Finds at boot what a crash would find too late. Each finding is one line that says what to do. */
#include "port.h"

#ifdef UNSPOOL_ARCH_SELF_CHECK
#include <unspool/trap.h>
#endif

#define MIN_STORE_SIZE 128

struct check {
	struct report report;
	unsigned findings;
};

static const struct unspool_writer *begin_finding(struct check *check)
{
	check->findings++;
	unspool_put(&check->report.writer, "unspool: ");
	return &check->report.writer;
}

static void flag_if(struct check *check, bool wrong, const char *text)
{
	if (wrong) {
		unspool_put(begin_finding(check), text);
		unspool_put(&check->report.writer, "\n");
	}
}

static void flag_at(struct check *check, const char *before, unspool_addr address,
		    const char *after)
{
	const struct unspool_writer *out = begin_finding(check);

	unspool_put(out, before);
	unspool_put(out, " 0x");
	unspool_put_hex(out, address, 1);
	unspool_put(out, after);
	unspool_put(out, "\n");
}

static void need_option(struct check *check, bool used, bool built, const char *option)
{
	const struct unspool_writer *out = &check->report.writer;

	if (used && !built) {
		unspool_put(begin_finding(check), "unspool_port needs CONFIG_UNSPOOL_");
		unspool_put(out, option);
		unspool_put(out, ", which is off\n");
	}
}

static void check_port(struct check *check, const struct unspool_port *port)
{
	const struct unspool_space *space = &port->space;

	need_option(check, port->cpu || port->stop_others, CONFIG_UNSPOOL_SMP, "SMP");
	need_option(check, port->task || port->title, CONFIG_UNSPOOL_TASKS, "TASKS");
	need_option(check, port->store.size, CONFIG_UNSPOOL_RECORD, "RECORD");
	need_option(check, port->markup, CONFIG_UNSPOOL_MARKUP, "MARKUP");
	need_option(check, port->options.scan, CONFIG_UNSPOOL_SCAN, "SCAN");
	need_option(check,
		    port->options.max_frames || port->options.skip || port->options.call_sites ||
			    port->options.skip_module_count || port->options.stop_module_count ||
			    port->options.exclude.end,
		    CONFIG_UNSPOOL_FILTERS, "FILTERS");
	need_option(check, port->frame_pointers, CONFIG_UNSPOOL_FRAME_POINTERS, "FRAME_POINTERS");
	need_option(check, space->entry_count || space->sentinel_count, CONFIG_UNSPOOL_ENTRIES,
		    "ENTRIES");
	need_option(check, space->stub_count, CONFIG_UNSPOOL_STUBS, "STUBS");
	need_option(check,
		    space->find_module || space->find_stack || space->read || space->insert_frame ||
			    space->stack_array_count,
		    CONFIG_UNSPOOL_HOOKS, "HOOKS");

	flag_if(check, !port->write && !port->store.size, "no write function and no store");
	flag_if(check, port->store.size && port->store.size < MIN_STORE_SIZE,
		"the store is smaller than 128 bytes");
	flag_if(check, port->stop_others && !port->cpu, "stop_others needs the cpu hook");
	flag_if(check, CONFIG_UNSPOOL_SMP && port->cpu && port->cpu() >= CPU_SLOTS,
		"this CPU's number is not below CONFIG_UNSPOOL_MAX_CPUS");
}

static void check_range(struct check *check, const struct unspool_range *range)
{
	if (range->start > range->end)
		flag_at(check, "the range at", range->start,
			" ends before it starts: give the low address first");
}

/* From an index or a plain count, compilers multiply to find where a list ends. RV32I cannot. */
typedef volatile size_t countdown;

static void check_stacks(struct check *check, const struct unspool_space *space, unspool_addr sp)
{
	const struct unspool_stack *stack = space->stacks;
	unspool_addr word;
	countdown n;

	for (n = space->stack_count; n--; stack++)
		check_range(check, &stack->range);
	for (n = 0; n < space->readable_count; n++)
		check_range(check, &space->readable[n]);
	if (!unspool_read(space, sp, &word, sizeof(word)))
		flag_at(check, "no declared stack holds SP,", sp,
			": list it in space.stacks, or its RAM in space.readable");
}

/* An entry is two words, the first a 31-bit offset to its function: EHABI, 6. */
static void check_exidx(struct check *check, const struct unspool_bytes *exidx)
{
	const uint32_t *entry = exidx->start;
	unspool_addr previous = 0;
	size_t left;

	for (left = bytes_size(exidx) / 8; left; left--, entry += 2) {
		int32_t offset = (int32_t)(*entry << 1) >> 1;
		unspool_addr function = bytes_address(exidx, entry) + (unspool_addr)offset;

		if (function < previous) {
			flag_at(check, ".ARM.exidx is out of order at", function,
				": give it an output section of its own");
			return;
		}
		previous = function;
	}
}

static void check_dwarf(struct check *check, const struct unspool_module *module)
{
#if CONFIG_UNSPOOL_DWARF
	struct unspool_end end = unspool_verify(check->report.space, module);

	if (end.why == UNSPOOL_STOP_NO_RULE)
		flag_at(check, ".eh_frame_hdr is out of order or stale: it loses the function at",
			end.where, "");
	else if (end.why != UNSPOOL_STOP_COMPLETE)
		flag_at(check, "no CIE or FDE can be read at", end.where,
			": set the bounds inside the output section, after its alignment");
#else
	(void)check, (void)module;
#endif
}

static bool has_any_table(const struct unspool_module *module)
{
	/* lld leaves a terminator in an .eh_frame that is otherwise empty. */
	return bytes_size(&module->eh_frame) > sizeof(uint32_t) ||
	       bytes_size(&module->debug_frame) || bytes_size(&module->exidx) ||
	       bytes_size(&module->packed);
}

/* Returns whether the target can be expected to walk through this image. */
static bool check_image(struct check *check, const struct unspool_module *image)
{
	if (unspool_port.store.size) {
		flag_if(check, !bytes_size(&image->build_id),
			"no build ID to match a record with its ELF file: link with --build-id");
	}
	if (has_any_table(image) || image->frame_pointers)
		return true;
	flag_if(check, !unspool_port.store.size,
		"no unwind tables: compile with -fasynchronous-unwind-tables, and KEEP .eh_frame "
		"out of /DISCARD/ and --gc-sections");
	return false;
}

/* Every frame from here to the start-up code must be sure. */
static void check_walk(struct check *check, const struct unspool_regs *regs)
{
	const struct unspool_space *space = check->report.space;
	struct unspool_cursor cursor;
	struct unspool_frame frame;
	unspool_addr last_sure = 0;
	struct unspool_end end;

	unspool_start(&cursor, space, regs, NULL);
	while (unspool_next(&cursor, &frame) && frame.sure)
		last_sure = frame.call_site;

	end = unspool_why(&cursor);
	if (!end.why || end.why == UNSPOOL_STOP_NO_RULE || end.why == UNSPOOL_STOP_CANT_UNWIND)
		flag_at(check, "no unwind rule for the code at", last_sure,
			": compile it with UNSPOOL_CFLAGS; list start-up code in space.entries");
	else
		flag_if(check, end.why >= UNSPOOL_STOP_UNSURE, "the trace from here is cut short:");

	if (check->findings)
		unspool_print(&check->report.writer, space, regs, NULL);
}

static void check_unwinding(struct check *check, const struct unspool_regs *regs)
{
	const struct unspool_space *space = check->report.space;
	const struct unspool_module *module = space->modules, *image;
	unspool_addr pc = 0, sp = 0;
	bool walkable = true;
	countdown n;

	unspool_regs_get(regs, UNSPOOL_REG_PC, &pc);
	unspool_regs_get(regs, UNSPOOL_REG_SP, &sp);
	check_stacks(check, space, sp);

	for (n = space->module_count; n--; module++) {
		check_dwarf(check, module);
		if (UNSPOOL_ARCH_EHABI)
			check_exidx(check, &module->exidx);
	}

	image = unspool_find_module(space, pc);
	if (image)
		walkable = check_image(check, image);
	else if (space->modules->text.end && !bytes_size(&space->modules->packed))
		flag_at(check, "the text bounds leave out the code at", pc,
			": set unspool_text_start and unspool_text_end in the linker script");
	else
		flag_if(check, !bytes_size(&space->modules->packed),
			"nothing describes this image: INCLUDE unspool.ld in the linker script, "
			"or embed a packed table");

	if (walkable && !check->findings)
		check_walk(check, regs);
}

bool unspool_self_check(void)
{
	struct unspool_regs regs;
	struct check check;

	unspool_capture(&regs);
	unspool_report_open(&check.report, unspool_this_cpu());
	check.report.tags = false;
	check.findings = 0;

	check_unwinding(&check, &regs);
	check_port(&check, &unspool_port);
#ifdef UNSPOOL_ARCH_SELF_CHECK
	check.findings += !unspool_check_machine(&check.report.writer);
#endif
	unspool_leave_console(check.report.cpu);
	return !check.findings;
}
