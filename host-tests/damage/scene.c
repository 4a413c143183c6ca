// SPDX-License-Identifier: MIT
#include <stdio.h>

#include "scene.h"

#define AT_ENTRY   "def_cfa rsp 8; offset rip 1"
#define KERNEL_CS  0x10
#define IRQ_STACK  0x21000000
#define TASK_STACK 0x22000000

/* SP rises by a word a step, and 16 switches may lead back to the bottom of a stack. */
#define MOST_FRAMES (17 * (SCENE_STACK_SIZE / 4))

struct target t;
struct scene_frame scene[SCENE_FRAMES];
struct unspool_stack scene_stacks[2] = {
	{ { IRQ_STACK, IRQ_STACK + SCENE_STACK_SIZE }, "irq" },
	{ { TASK_STACK, TASK_STACK + SCENE_STACK_SIZE }, "task" },
};
struct cfi scene_header = { .address = TARGET_TABLES - CFI_MAX_BYTES };
uint64_t case_number;

/*
 * Every frame is laid out alike, whatever its rules make use of:
 *
 *	SP + 0	the CFA			SP + 24	the caller's SP		SP + 48	the caller's rbp
 *	SP + 16	the caller's CS		SP + 40	the caller's rbx	SP + 56	the return address
 *
 * rbp is SP + 48, and rbx is SP + 8.
 */
#define FRAME_SIZE 64
#define SAVES	   "; offset rbp 2; offset rbx 3"

enum kind {
	EH_FRAME,
	DEBUG_FRAME,
	TRAP,
	STUB,
	NO_CFI
};

static const struct {
	enum kind kind;
	const char *program;
} shapes[SCENE_FRAMES] = {
	{ EH_FRAME, "advance_loc 1; def_cfa_offset 16; advance_loc 4; def_cfa_offset 64" SAVES },
	{ EH_FRAME, "def_cfa_offset 16; advance_loc 3; def_cfa_register rbp" SAVES },
	{ EH_FRAME,
	  "def_cfa_offset 64" SAVES "; advance_loc 9; remember_state; restore rbx;"
	  "def_cfa_offset 8; advance_loc1 9; restore_state; advance_loc2 300; undefined rip" },
	{ DEBUG_FRAME, "def_cfa_sf rbx -7; GNU_args_size 16" SAVES },
	{ EH_FRAME, "def_cfa_expression { breg6 -48; deref }; expression rbp { breg6 0 };"
		    "val_expression rbx { lit24; minus; deref }" },
	{ NO_CFI, NULL },
	[SCENE_TRAP_FRAME] = { TRAP, "def_cfa_offset 64; offset rsp 5; offset cs 6" SAVES },
	{ EH_FRAME, "remember_state; def_cfa rbx 56; remember_state; register r12 rbx" SAVES },
	{ DEBUG_FRAME, "def_cfa_offset_sf -8; val_offset rsp 0; offset_extended 17 8" SAVES },
	[SCENE_STUB_FRAME] = { STUB, NULL },
	{ EH_FRAME,
	  "def_cfa_expression { breg7 0; lit8; swap; plus_uconst 8; swap; lit1; minus; dup;"
	  "bra -10; drop }" SAVES },
	{ NO_CFI, NULL },
	{ EH_FRAME, "def_cfa_offset 64; same_value r13; undefined r14" SAVES },
	{ EH_FRAME, "def_cfa rbp 16" SAVES },
	{ EH_FRAME, "undefined rip" },
};

static const struct unspool_slot slots[] = {
	{ UNSPOOL_REG_CS, 16 },	 { UNSPOOL_REG_RSP, 24 }, { UNSPOOL_REG_RBX, 40 },
	{ UNSPOOL_REG_RBP, 48 }, { UNSPOOL_REG_RIP, 56 },
};
static const struct unspool_layout layout = { slots, ARRAY_SIZE(slots), FRAME_SIZE, true };
static struct unspool_stub stub = { .layout = &layout };

static void describe(unsigned n, unspool_addr start)
{
	struct cfi *table = shapes[n].kind == DEBUG_FRAME ? &t.debug_frame : &t.eh_frame;

	if (shapes[n].kind == STUB)
		stub.range = (struct unspool_range){ start, start + FUNCTION_SIZE };
	if (!shapes[n].program)
		return;
	if (table->debug_frame)
		cfi_cie(table, .version = 4, .wide = n & 1);
	else
		cfi_cie(table, .augmentation = shapes[n].kind == TRAP ? "zRS"
					       : n & 1		      ? "zPLR"
								      : "zR");
	cfi_emit(table, AT_ENTRY);
	scene[n].table = table;
	scene[n].fde_start = table->size;
	cfi_fde(table, start, FUNCTION_SIZE);
	cfi_emit(table, "%s", shapes[n].program);
	scene[n].fde_end = table->size;
}

static void fill_frame(const struct scene_frame *frame, const struct scene_frame *caller)
{
	unspool_addr words[] = {
		frame->sp + FRAME_SIZE, 0,	   KERNEL_CS, caller->sp, 0, caller->sp + 8,
		caller->sp + 48,	caller->pc
	};

	memcpy((void *)frame->sp, words, sizeof(words));
}

void scene_build(void)
{
	static const uint8_t call[] = { 0xe8, 0, 0, 0, 0 };
	unspool_addr sp = IRQ_STACK + SCENE_STACK_SIZE - 8 * FRAME_SIZE;

	target_init(&t);
	target_fill_with_calls(&t);
	for (size_t i = 0; i < ARRAY_SIZE(scene_stacks); i++)
		guarded_alloc_at(scene_stacks[i].range.start, SCENE_STACK_SIZE);
	for (unsigned n = 0; n < SCENE_FRAMES; n++) {
		unspool_addr start = TARGET_CODE + FUNCTION_SIZE * (n + 1);

		/* Every other function ends in its call. */
		scene[n].pc = start + (n & 1 && n != 7 ? FUNCTION_SIZE : FUNCTION_SIZE / 2);
		scene[n].sp = sp;
		target_write(&t, scene[n].pc - sizeof(call), call, sizeof(call));
		describe(n, start);
		if (n)
			fill_frame(&scene[n - 1], &scene[n]);
		sp += FRAME_SIZE;
		if (shapes[n].kind == TRAP)
			sp = TASK_STACK + SCENE_STACK_SIZE - 9 * FRAME_SIZE;
	}
	cfi_header(&scene_header, &t.eh_frame, "datarel sdata4");

	t.module.frame_pointers = true;
	t.space.stacks = scene_stacks;
	t.space.stack_count = ARRAY_SIZE(scene_stacks);
	t.space.stubs = &stub;
	t.space.stub_count = 1;
	target_load(&t);
	target_start(&t, scene[0].pc, scene[0].sp, true);
	unspool_regs_set(&t.regs, UNSPOOL_REG_RBX, scene[0].sp + 8);
	unspool_regs_set(&t.regs, UNSPOOL_REG_RBP, scene[0].sp + 48);
}

void broken(const char *promise)
{
	fprintf(stderr, "case %lu: %s\n", case_number, promise);
	for (size_t i = 0; i < t.count; i++)
		fprintf(stderr, "  pc %lx sp %lx source %u%s\n", t.frames[i].pc, t.frames[i].sp,
			t.frames[i].source, t.frames[i].sure ? "" : " ?");
	fprintf(stderr, "  %s at %lx\n", unspool_stop_name(t.end.why), t.end.where);
	abort();
}

static void check_line(void *context, const char *text, size_t size)
{
	(void)context;
	for (; size; size--, text++)
		if (*text != '\n' && (*text < ' ' || *text > '~'))
			broken("the output is not text");
}

static void check_array(struct unspool_cache *cache)
{
	struct unspool_options options = t.options;
	unspool_addr pcs[TARGET_MAX_FRAMES];
	size_t sure = 0;

	options.cache = cache;
	while (sure < t.count && t.frames[sure].sure)
		sure++;
	options.regs = &t.regs;
	if (unspool_backtrace(&t.space, pcs, ARRAY_SIZE(pcs), &options, NULL) != sure)
		broken("the array has another length");
	for (size_t i = 0; i < sure; i++)
		if (pcs[i] != t.frames[i].pc)
			broken("the array has other frames");
}

static void check_other_forms(void)
{
	static const struct unspool_writer writer = { check_line, NULL };
	static struct unspool_cache cache;

	if (unspool_print(&writer, &t.space, &t.regs, &t.options).why != t.end.why)
		broken("the printed form ends otherwise");
	check_array(NULL);
	check_array(&cache); /* which this fills */
	check_array(&cache);
}

size_t checked_walk(bool all_forms)
{
	struct unspool_cursor cursor;
	struct unspool_frame frame;
	bool may_be_sure = true;
	size_t count = 0;
	unspool_addr value;

	t.count = 0;
	t.space.generation++;
	unspool_start(&cursor, &t.space, &t.regs, &t.options);
	while (unspool_next(&cursor, &frame)) {
		if (t.count < TARGET_MAX_FRAMES)
			t.frames[t.count++] = frame;
		if (++count > MOST_FRAMES)
			broken("the walk does not end");
		if (frame.sure && !may_be_sure)
			broken("a sure frame follows a guess, or a return address outside all code");
		may_be_sure = frame.sure &&
			      (frame.interrupted || frame.pc - 1 - TARGET_CODE < TARGET_CODE_SIZE);
		for (unsigned reg = 0; all_forms && reg <= UNSPOOL_REG_RIP; reg++)
			unspool_reg(&cursor, reg, &value);
	}
	t.end = unspool_why(&cursor);
	if (t.end.why == UNSPOOL_STOP_NONE || t.end.why >= UNSPOOL_STOP_COUNT)
		broken("the walk ends without a reason");
	if (all_forms)
		check_other_forms();
	return count;
}
