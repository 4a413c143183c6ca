// SPDX-License-Identifier: MIT
/* Traces through a loaded module: by its CFI, by its frame pointers, and by a scan. */
#include "kernel.h"
#include "module/module.h"

static union {
	struct module_header header;
	char bytes[2 * PAGE_SIZE];
} loaded __attribute__((__aligned__(PAGE_SIZE)));

static struct unspool_module module;

static const struct unspool_module *find_module(void *context, unspool_addr address)
{
	(void)context;
	return address >= module.text.start && address < module.text.end ? &module : NULL;
}

static module_function *load(bool with_cfi, const uint64_t *function)
{
	extern const char module_file[], module_file_end[];
	uintptr_t base = (uintptr_t)&loaded;
	volatile char *to = loaded.bytes;

	for (const char *from = module_file; from < module_file_end; from++)
		*to++ = *from;
	module.name = "netdrv";
	module.bias = base;
	module.text.start = base + loaded.header.text_start;
	module.text.end = base + loaded.header.text_end;
	if (with_cfi) {
		module.eh_frame.start = &loaded.bytes[loaded.header.eh_frame_start];
		module.eh_frame.end = &loaded.bytes[loaded.header.eh_frame_end];
	}
	kernel_port.space.find_module = find_module;
	return (module_function *)(base + *function);
}

SCENARIO(second_module)
{
	TRUTH;

	expect_text("[netdrv+0x");
	expect_text("  netdrv build-id");
	load(true, &loaded.header.call)(current_truth[0], crash_by_store);
}

SCENARIO(module_declared_with_frame_pointers)
{
	TRUTH;
	module_function *call = load(false, &loaded.header.call);

	module.frame_pointers = true;
	call(current_truth[0], crash_by_store);
}

/* The kernel's rule leads into the module for sure. From there on, each frame is a guess. */
SCENARIO(module_with_nothing_declared)
{
	TRUTH;

	panic_expectation.sure = 2;
	load(false, &loaded.header.call)(current_truth[0], crash_by_store);
}

/* The function without a frame records nothing, so its caller does that for it. */
static TRACED void call_without_frame(void)
{
	TRUTH;
	module_function *call = load(true, &loaded.header.call_without_frame);
	struct truth *truth = current_truth[0];

	__asm__ __volatile__("lea 1f(%%rip), %%rax; mov %%rax, %0; call *%3; 1:"
			     : "=m"(truth->entry[truth->depth++].return_address)
			     : "D"(truth), "S"(crash_by_store), "d"(call)
			     : "rax", "memory");
	crash_by_trap();
}

SCENARIO(hole_without_a_scan)
{
	TRUTH;

	panic_expectation.frames = 4;
	panic_expectation.end = "no rule";
	call_without_frame();
}

SCENARIO(hole_with_a_scan)
{
	TRUTH;

	kernel_port.options.scan = true;
	panic_expectation.sure = 4;
	call_without_frame();
}

static TRACED void crash_with_tables_unmapped(void)
{
	TRUTH;
	const struct expectation two_frames = { .frames = 2, .end = "" };

	pc_set_page_flags(module.eh_frame.start, 0);
	expect_trace(current_truth[0], &two_frames);
	unspool_panic("the flash is off");
}

/* Declared memory can still fault. The frames that were found by then are not lost. */
SCENARIO(tables_that_fault)
{
	TRUTH;

	expect_text("PANIC while reporting: page fault, read from");
	kernel_port.halt = kernel_next;
	load(true, &loaded.header.call)(current_truth[0], crash_with_tables_unmapped);
}
