// SPDX-License-Identifier: MIT
#include "fixture.h"

struct target t;

void reset(void)
{
	target_init(&t);
	target_fill_with_calls(&t);
	cie(&t.eh_frame);
	function(ROOT, "undefined rip");
}

void function(unsigned n, const char *program)
{
	cfi_fde(&t.eh_frame, FN(n), FN_SIZE);
	emit("%s", program);
}

void trap_function(unsigned n)
{
	cie(&t.eh_frame, .augmentation = "zRS");
	function(n, "def_cfa rsp 40; offset rip 5; offset cs 4; offset rsp 2");
	cie(&t.eh_frame);
}

void chain(unsigned count)
{
	for (unsigned n = 0; n < count; n++) {
		function(n, "def_cfa_offset 16");
		poke(SP + 16 * n + 8, n + 1 < count ? IN(n + 1) : IN_ROOT);
	}
	target_start(&t, IN(0), SP, false);
}

void add_header(const char *encoding)
{
	static struct cfi header = { .address = TARGET_TABLES - CFI_MAX_BYTES };

	cfi_header(&header, &t.eh_frame, encoding);
	t.module.eh_frame_hdr = target_table(&header);
}

void add_index(void)
{
	size_t words;

	target_load(&t);
	words = unspool_index(&t.module, NULL, 0);
	assert_int_equal(unspool_index(&t.module, guarded_alloc(4 * words), words), words);
	assert_non_null(t.module.index.start);
}

struct unspool_module *split_module(unsigned first, unsigned end)
{
	static struct unspool_module modules[3];

	target_load(&t);
	modules[0] = modules[1] = modules[2] = t.module;
	modules[0].text.end = modules[1].text.start = FN(first);
	modules[1].text.end = modules[2].text.start = FN(end);
	modules[1].name = "driver";
	t.space.modules = modules;
	t.space.module_count = ARRAY_SIZE(modules);
	return &modules[1];
}

size_t walk_from_call(unspool_addr pc)
{
	target_start(&t, pc, SP, false);
	return target_walk(&t);
}

size_t walk_from_trap(unspool_addr pc)
{
	target_start(&t, pc, SP, true);
	return target_walk(&t);
}

long frame_size_at(unspool_addr pc)
{
	for (unspool_addr at = SP; at < TARGET_STACK_TOP; at += 8)
		poke(at, IN_ROOT);
	if (!t.module.eh_frame.start && !t.module.debug_frame.start)
		target_load(&t);
	target_start(&t, pc, SP, true);
	if (target_rewalk(&t) < 2 || !t.frames[1].sure || t.frames[1].source == UNSPOOL_SOURCE_CODE)
		return NO_FRAME;
	return (long)(t.frames[1].sp - SP);
}

static char output[0x10000];
static size_t output_size;

static void append(void *context, const char *text, size_t size)
{
	assert_ptr_equal(context, output);
	assert_true(output_size + size < sizeof(output));
	memcpy(output + output_size, text, size);
	output_size += size;
}

const struct unspool_writer writer = { append, output };

const char *written(void)
{
	output[output_size] = 0;
	output_size = 0;
	return output;
}

const char *printed(void)
{
	t.end = unspool_print(&writer, &t.space, &t.regs, &t.options);
	return written();
}

enum unspool_reg_state state_of(size_t frame, unsigned reg)
{
	unspool_addr value;

	assert_true(frame < t.count);
	return unspool_reg(&t.cursors[frame], reg, &value);
}

unspool_addr value_of(size_t frame, unsigned reg)
{
	unspool_addr value = 0;

	unspool_reg(&t.cursors[frame], reg, &value);
	return value;
}

unspool_addr saved_at(size_t frame, unsigned reg)
{
	unspool_addr address;

	assert_true(frame < t.count);
	return unspool_reg_address(&t.cursors[frame], reg, &address) ? address : 0;
}

static int before_each(void **state)
{
	(void)state;
	reset();
	written();
	return 0;
}

int main(int argc, char **argv)
{
	return run_all_tests(argc, argv, before_each);
}
