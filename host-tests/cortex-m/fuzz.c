// SPDX-License-Identifier: MIT
/* Any bytes as .ARM.exidx, .ARM.extab, Thumb code, stack and registers: every walk must end. */
#define UNSPOOL_FOREIGN
#include "../../arch/cortex-m/core.c"

#include <stdlib.h>
#include <string.h>

/* Small addresses, so that small numbers in the input point at something. */
#define CODE_START  0x100
#define STACK_START 0x200
#define MEMORY_END  0x300

struct input {
	uint8_t index_size, extab_size, pc, sp, lr, r7, flags, xpsr;
	uint8_t index[32], extab[64], memory[MEMORY_END - CODE_START];
};

static bool read_input(void *context, unspool_addr address, void *to, size_t size)
{
	const struct input *in = context;

	if (address < CODE_START || address + size > MEMORY_END)
		abort();
	memcpy(to, in->memory + (address - CODE_START), size);
	return true;
}

/* On the heap, where the sanitizer sees a read past either end. */
static struct unspool_bytes copy_table(const uint8_t *from, size_t size, unspool_addr address)
{
	uint8_t *copy = memcpy(malloc(size), from, size);

	return (struct unspool_bytes){ copy, copy + size, address - (unspool_addr)(uintptr_t)copy };
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct unspool_stack stack = { { STACK_START, MEMORY_END }, "main" };
	struct unspool_module module = { .text = { CODE_START, STACK_START } };
	struct input in = { 0 };
	const struct unspool_space space = {
		.modules = &module,
		.module_count = 1,
		.stacks = &stack,
		.stack_count = 1,
		.read = read_input,
		.context = &in,
	};
	struct unspool_regs regs = { 0 };
	struct unspool_cursor cursor;
	struct unspool_frame frame;

	memcpy(&in, data, size < sizeof(in) ? size : sizeof(in));
	module.exidx = copy_table(in.index, in.index_size % (sizeof(in.index) + 1), CODE_START);
	module.extab = copy_table(in.extab, in.extab_size % (sizeof(in.extab) + 1),
				  CODE_START + sizeof(in.index));
	module.frame_pointers = in.flags & 2;
	unspool_regs_set_pc(&regs, CODE_START + in.pc, in.flags & 1);
	unspool_regs_set(&regs, UNSPOOL_REG_SP, STACK_START + in.sp);
	unspool_regs_set(&regs, UNSPOOL_REG_PSP, STACK_START + in.r7);
	unspool_regs_set(&regs, UNSPOOL_REG_R7, STACK_START + in.r7);
	unspool_regs_set(&regs, UNSPOOL_REG_LR, in.lr + (in.flags & 4 ? 0xffffff00 : CODE_START));
	unspool_regs_set(&regs, UNSPOOL_REG_XPSR, XPSR_THUMB | (unspool_addr)in.xpsr << 8);

	unspool_start(&cursor, &space, &regs, NULL);
	while (unspool_next(&cursor, &frame))
		if (frame.number > 20 * MEMORY_END)
			abort();
	if (!unspool_why(&cursor).why || unspool_why(&cursor).why >= UNSPOOL_STOP_COUNT)
		abort();
	free((void *)module.exidx.start);
	free((void *)module.extab.start);
	return 0;
}
