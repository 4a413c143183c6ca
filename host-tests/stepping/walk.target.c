// SPDX-License-Identifier: MIT
/* One architecture's core, used as a program that walks another machine's stack would use it. */
#include TARGET_CORE

#include "walk.h"

struct scene {
	struct unspool_space space;
	struct unspool_module module;
	struct unspool_stack stack;
	const struct walked_image *walked;
	uint32_t index[];
};

static bool read_scene(void *context, unspool_addr address, void *to, size_t size)
{
	return run_read(context, address, to, size);
}

static struct unspool_bytes bytes_of(const struct span *span)
{
	if (!span->size)
		return (struct unspool_bytes){ 0 };
	return (struct unspool_bytes){ span->bytes, span->bytes + span->size,
				       (unspool_addr)(span->address - (uintptr_t)span->bytes) };
}

static struct unspool_module module_of(const struct walked_image *walked, enum table_choice tables)
{
	const struct image *image = walked->image;
	const struct range *code = array_data(image->code);
	struct unspool_module module = { .red_zone = walked->red_zone };
	size_t size;

	if (tables == TABLES_PACKED) {
		module.packed.start = g_bytes_get_data(walked->packed, &size);
		module.packed.end = (const uint8_t *)module.packed.start + size;
		return module;
	}
	module.text =
		(struct unspool_range)UNSPOOL_RANGE(code->start, code[image->code->len - 1].end);
	module.exidx = bytes_of(&image->cfi[CFI_EXIDX]);
	module.extab = bytes_of(&image->extab);
	if (tables == TABLES_DIRECT) {
		module.eh_frame = bytes_of(&image->cfi[CFI_EH_FRAME]);
		module.debug_frame = bytes_of(&image->cfi[CFI_DEBUG_FRAME]);
	}
	return module;
}

static void *open_scene(const struct walked_image *walked, enum table_choice tables)
{
	struct unspool_module module = module_of(walked, tables);
	size_t words = unspool_index(&module, NULL, 0);
	struct scene *scene;

	if (tables == TABLES_EXIDX && !module.exidx.start)
		return NULL;
	scene = g_malloc(sizeof(*scene) + words * sizeof(scene->index[0]));
	unspool_index(&module, scene->index, words);
	scene->walked = walked;
	scene->module = module;
	scene->stack = (struct unspool_stack){ UNSPOOL_RANGE(STACK_START, STACK_TOP), "stack" };
	scene->space = (struct unspool_space){ .modules = &scene->module,
					       .module_count = 1,
					       .stacks = &scene->stack,
					       .stack_count = 1,
					       .context = walked->context,
					       .read = read_scene };
	return scene;
}

static void walk_scene(const void *opened, const struct walked_frame *from, unsigned count,
		       struct whole_walk *walk)
{
	const struct scene *scene = opened;
	const struct walked_image *walked = scene->walked;
	struct unspool_cursor cursor;
	struct unspool_frame found;
	struct unspool_regs regs;

	unspool_regs_clear(&regs);
	for (unsigned reg = 0; reg < walked->registers; reg++)
		unspool_regs_set(&regs, reg, (unspool_addr)from->regs[reg]);
	if (UNSPOOL_ARCH_STATUS_THUMB)
		unspool_regs_set(&regs, UNSPOOL_REG_STATUS, from->status);
	unspool_regs_set_pc(&regs, (unspool_addr)from->pc, true);
	unspool_start(&cursor, &scene->space, &regs, NULL);

	for (walk->count = 0; walk->count < count && unspool_next(&cursor, &found); walk->count++) {
		struct walked_frame *frame = &walk->frames[walk->count];
		unspool_addr value;

		frame->pc = found.pc;
		frame->sp = found.sp;
		frame->sure = found.sure;
		frame->known = 0;
		for (unsigned reg = 0; walk->count && reg < walked->registers; reg++) {
			if (!(walked->image->target->preserved >> reg & 1) ||
			    unspool_reg(&cursor, reg, &value) != UNSPOOL_REG_KNOWN)
				continue;
			frame->known |= UINT64_C(1) << reg;
			frame->regs[reg] = value;
		}
	}
	walk->end = walk->count < count ? unspool_stop_name(unspool_why(&cursor).why) : NULL;
}

const struct any_walker TARGET_SYMBOL(walker) = { open_scene, walk_scene };
