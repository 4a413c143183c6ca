// SPDX-License-Identifier: MIT
/* Finds at boot what a crash would find too late. Each finding is one line that says what to do. */
#include "port.h"

#define MIN_STORE_SIZE 128

struct check {
	struct report report;
	unsigned findings;
};

/* The link has described the one image, so that only its stacks and its vectors can be wrong. */
#define CHECKS_IMAGE (!ONE_IMAGE)

static void flag(struct check *check, const char *text)
{
	check->findings++;
	unspool_put(check->report.out, "unspool: ");
	unspool_put(check->report.out, text);
}

ALWAYS_INLINE void flag_if(struct check *check, bool wrong, const char *line)
{
	if (wrong)
		flag(check, line);
}

static void flag_at(struct check *check, const char *before, unspool_addr address,
		    const char *after)
{
	flag(check, before);
	put_number(check->report.out, " 0x", address, 1);
	unspool_put(check->report.out, after);
	put_newline(check->report.out);
}

static void check_port(struct check *check)
{
	size_t store_size = STORE_NUMBER(&unspool_port.store, size);

	flag_if(check, !HAS_SMP && PORT_HAS(cpu),
		"unspool_port needs CONFIG_UNSPOOL_SMP, which is off\n");
	flag_if(check, lacks_feature(&unspool_port.space, &unspool_port.options),
		"unspool_port needs a CONFIG_UNSPOOL option that is off\n");
	flag_if(check, !PORT_HAS(write) && !store_size, "no write function and no store\n");
	flag_if(check, SETS(store_size) && store_size && store_size < MIN_STORE_SIZE,
		"the store is smaller than 128 bytes\n");
	flag_if(check, PORT_HAS(stop_others) && !PORT_HAS(cpu), "stop_others needs the cpu hook\n");
	flag_if(check, HAS_SMP && PORT_HAS(cpu) && unspool_port.cpu() >= CPU_SLOTS,
		"this CPU's number is not below CONFIG_UNSPOOL_MAX_CPUS\n");
}

static void check_range(struct check *check, const struct unspool_range *range)
{
	if (range->start > range->end)
		flag_at(check, "the range at", range->start,
			" ends before it starts: give the low address first");
}

/* From an index or a plain count, compilers multiply to find where a list ends. RV32I cannot. */
typedef volatile size_t countdown;

static void check_ranges(struct check *check, const struct unspool_space *space)
{
	const struct unspool_stack *stack = space->stacks;
	countdown n;

	for (n = space->stack_count; n--; stack++)
		check_range(check, &stack->range);
	for (n = 0; n < space->readable_count; n++)
		check_range(check, &space->readable[n]);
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
#if HAS_DWARF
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
			"no build ID to match a record with its ELF file: "
			"INCLUDE unspool.ld in the linker script, or embed a packed table\n");
	}
	if (has_any_table(image) || image->frame_pointers)
		return true;
	flag_if(check, !unspool_port.store.size,
		"no unwind tables: compile with -fasynchronous-unwind-tables, and KEEP .eh_frame "
		"out of /DISCARD/ and --gc-sections\n");
	return false;
}

/* Returns whether the target can be expected to walk through the code at @pc. */
static bool check_modules(struct check *check, unspool_addr pc)
{
	const struct unspool_space *space = check->report.space;
	const struct unspool_module *module = space->modules, *image;

	check_ranges(check, space);
	for (countdown n = space->module_count; n--; module++) {
		check_dwarf(check, module);
		if (HAS_EHABI)
			check_exidx(check, &module->exidx);
	}

	image = unspool_find_module(space, pc);
	if (image)
		return check_image(check, image);
	if (space->modules->text.end && !bytes_size(&space->modules->packed))
		flag_at(check, "the text bounds leave out the code at", pc,
			": set unspool_text_start and unspool_text_end in the linker script");
	else
		flag_if(check, !bytes_size(&space->modules->packed),
			"nothing describes this image: INCLUDE unspool.ld in the linker script, "
			"or embed a packed table\n");
	return true;
}

/* Every frame from here to the start-up code must be sure. */
static NOINLINE void check_walk(struct check *check, const struct unspool_regs *regs)
{
	struct unspool_cursor cursor;
	struct unspool_frame frame;
	unspool_addr last_sure = 0;

	unspool_start(&cursor, check->report.space, regs, NULL);
	while (unspool_next(&cursor, &frame) && frame.sure)
		last_sure = frame.call_site;

	if (CHECKS_IMAGE &&
	    (!cursor.why || STOP_IS(cursor.why, NO_RULE) || STOP_IS(cursor.why, CANT_UNWIND)))
		flag_at(check, "no unwind rule for the code at", last_sure,
			": compile it with UNSPOOL_CFLAGS; list start-up code in space.entries");
	else
		flag_if(check, !is_normal_end(cursor.why), "the trace from here is cut short:\n");
}

UNSPOOL_API bool unspool_self_check(void)
{
	bool walkable = HAS_WALK;
	unsigned cpu = this_cpu();
	struct unspool_stack memory;
	struct unspool_regs regs;
	struct check check;

	unspool_capture(&regs);
	open_report(&check.report, cpu);
	untag_console(&check.report.console);
	check.findings = 0;

	if (!find_memory(check.report.space, regs.value[COLUMN_SP], &memory))
		flag_at(&check, "no declared stack holds SP,", regs.value[COLUMN_SP],
			": list it in space.stacks, or its RAM in space.readable");
	if (CHECKS_IMAGE)
		walkable = check_modules(&check, regs.value[COLUMN_PC]);
	if (walkable && !check.findings) {
		check_walk(&check, &regs);
		if (check.findings)
			unspool_print(check.report.out, check.report.space, &regs, NULL);
	}
	check_port(&check);
#ifdef UNSPOOL_ARCH_SELF_CHECK
	check.findings += !unspool_check_machine(check.report.out);
#endif
	leave_console(cpu);
	return !check.findings;
}
