// SPDX-License-Identifier: MIT
/* The target's own walk, run on the host. */
#include TARGET_CORE

#include "core.h"
#include "machine-take.h"
#include "machine.h"

#define MAX_TRACE_LINES 4096

struct scene {
	const struct crash *crash;
	const struct crash_module *only; /* read nothing but this module's file */
	const struct crash_task *task;	 /* or else, the one that is walked */
	struct unspool_space space;
};

static bool scene_read(void *context, unspool_addr address, void *to, size_t size)
{
	const struct scene *scene = context;
	const struct crash *crash = scene->crash;

	if (scene->only)
		return build_read(scene->only->build, link_address(crash, scene->only, address), to,
				  size);
	if (task_read(crash, scene->task, address, to, size))
		return true;
	for_each_in(struct crash_module, module, crash->modules)
		if (module->build &&
		    build_read(module->build, link_address(crash, module, address), to, size))
			return true;
	return false;
}

/* The hook refuses whatever the crash and its ELF files do not hold. */
static void scene_open(struct scene *scene, const struct crash *crash,
		       const struct crash_module *only)
{
	static const struct unspool_range everything = { 0, (unspool_addr)-1 };

	*scene = (struct scene){ .crash = crash, .only = only };
	scene->space = (struct unspool_space){
		.readable = &everything,
		.readable_count = 1,
		.context = scene,
		.read = scene_read,
		.user_mode = crash->user_mode,
	};
}

static struct unspool_range narrow(uint64_t start, uint64_t end)
{
	return (struct unspool_range){ (unspool_addr)start, (unspool_addr)end };
}

/* A table knows its own code, which may be more than the target declared. */
static void describe_module(const struct crash_module *from, struct unspool_module *to)
{
	GBytes *table = from->build ? build_table(from->build, NULL) : NULL;
	size_t size;

	to->bias = (unspool_addr)from->bias;
	to->frame_pointers = from->frame_pointers;
	to->red_zone = from->red_zone;
	if (!table) {
		to->text = narrow(from->start, from->end);
		return;
	}
	to->packed.start = g_bytes_get_data(table, &size);
	to->packed.end = (const uint8_t *)to->packed.start + size;
}

static void take_line(void *context, const struct trace *trace, enum trace_line line)
{
	const struct unspool_cursor *cursor = &trace->cursor;
	struct crash_task *task = context;
	struct crash_frame *frame;
	unspool_addr sp;

	if (line == TRACE_CYCLE) {
		take_cycle(task, trace->period, trace->count);
	} else if (line == TRACE_END) {
		take_end(task, cursor->why, cursor->where);
		if (cursor->why == UNSPOOL_STOP_BAD_READ)
			task->end = "memory not saved";
	} else if (line == TRACE_FRAME) {
		frame = take_frame_into(task, &trace->frame);
		frame->sp = trace->frame.sp;
		frame->has_sp = unspool_reg(cursor, UNSPOOL_REG_SP, &sp) == UNSPOOL_REG_KNOWN;
		if (!trace->crossed)
			frame->stack = NULL;
		if (frame->interrupted && frame->number)
			take_registers(task, cursor);
	}
}

static void machine_walk(const struct crash *crash, const struct crash_task *from,
			 struct crash_task *to)
{
	g_autofree struct unspool_module *modules =
		g_new0(struct unspool_module, crash->modules->len);
	g_autofree struct unspool_stack *stacks = g_new(struct unspool_stack, crash->stacks->len);
	g_autofree struct unspool_range *entries = g_new(struct unspool_range, crash->entries->len);
	g_autofree unspool_addr *sentinels = g_new(unspool_addr, crash->sentinels->len);
	struct unspool_regs regs = { .interrupted = from->interrupted, .unsure = from->unsure };
	struct scene scene;
	struct unspool_space *space = &scene.space;

	scene_open(&scene, crash, NULL);
	scene.task = from;
	space->signature_mask = (unspool_addr)crash_signature_mask(crash);
	space->vector_length = crash->vector_length;
	space->modules = modules;
	space->stacks = stacks;
	space->entries = entries;
	space->sentinels = sentinels;
	for_each_in(struct crash_module, module, crash->modules)
		describe_module(module, &modules[space->module_count++]);
	for_each_in(struct crash_stack, stack, crash->stacks)
		stacks[space->stack_count++] =
			(struct unspool_stack){ narrow(stack->start, stack->end), stack->name };
	for_each_in(struct range, entry, crash->entries)
		entries[space->entry_count++] = narrow(entry->start, entry->end);
	for_each_in(uint64_t, sentinel, crash->sentinels)
		sentinels[space->sentinel_count++] = (unspool_addr)*sentinel;
	for_each_in(struct crash_register, reg, from->registers)
		unspool_regs_set(&regs, reg->number, (unspool_addr)reg->value);
	if (from->overflowed)
		unspool_regs_set_overflowed(&regs);

	to->diagnosis = diagnosis(space, &regs);
	walk_trace(space, &regs, NULL, MAX_TRACE_LINES, take_line, to);
}

struct padded_scene {
	struct scene scene;
	uint8_t padding;
};

static bool padded_read(void *context, unspool_addr address, void *to, size_t size)
{
	struct padded_scene *padded = context;
	uint8_t *bytes = to;

	for (size_t n = 0; n < size; n++)
		if (!scene_read(&padded->scene, address + (unspool_addr)n, &bytes[n], 1))
			bytes[n] = padded->padding;
	return true;
}

static bool machine_sample(const struct crash *crash, const struct crash_module *module,
			   const uint8_t *padding, uint32_t *crc)
{
	struct unspool_module code = { .text = narrow(module->start, module->end) };
	struct padded_scene padded;

	scene_open(&padded.scene, crash, module);
	if (padding) {
		padded.padding = *padding;
		padded.scene.space.read = padded_read;
	}
	return module_sample(&padded.scene.space, &code, crc);
}

static bool machine_follows_call(const struct crash *crash, const struct crash_module *module,
				 uint64_t pc)
{
	struct unspool_module code = { .text = { 0, (unspool_addr)-1 } };
	struct scene scene;

	scene_open(&scene, crash, module);
	scene.space.modules = &code;
	scene.space.module_count = 1;
	return check_call(&scene.space, (unspool_addr)pc) == CALL_PRESENT;
}

extern const struct machine_ops TARGET_SYMBOL(machine);
const struct machine_ops TARGET_SYMBOL(machine) = {
	.walk = machine_walk,
	.sample = machine_sample,
	.follows_call = machine_follows_call,
};
