/* SPDX-License-Identifier: MIT */
/* A firmware to crash, and ways to look at its record. */
#include <glib.h>

#include "support/random.h"
#include "support/target.h"

/* Every function pushes r4 and lr. The one at ROOT has no caller. */
#define ROOT	   (TARGET_CODE + 0xff00)
#define FRAME_SIZE 8
#define POP_R4_PC  0xbd10

static struct target t;
static struct unspool_crash crash;
static GString *text;

static void append(void *context, const char *piece, size_t size)
{
	(void)context;
	g_string_append_len(text, piece, (gssize)size);
}

static const struct unspool_writer writer = { append, NULL };

static const char *take_text(void)
{
	const char *taken = guarded_copy(text->str, text->len + 1);

	g_string_truncate(text, 0);
	return taken;
}

/* Far apart, as in a large image, and with no cycle of up to eight. */
static unspool_addr scattered(unsigned n)
{
	return TARGET_CODE + 0x100 + (n % 2) * 0x8000 + n * 6 % 0x7000;
}

/* Builds @depth frames below @top, at the PCs that @pc_of gives and then ROOT. */
static void build_stack(struct unspool_regs *regs, unspool_addr top, unsigned depth,
			unspool_addr (*pc_of)(unsigned))
{
	unspool_addr sp = top - depth * FRAME_SIZE;

	target_poke(&t, pc_of(0), POP_R4_PC);
	unspool_regs_set_pc(regs, pc_of(0), true);
	unspool_regs_set(regs, UNSPOOL_REG_SP, sp);
	for (unsigned n = 1; n < depth; n++, sp += FRAME_SIZE)
		target_poke(&t, sp, 0x5ec2e700 + n, (n + 1 < depth ? pc_of(n) : ROOT + 4) | 1);
}

static void remove_tables(void)
{
	t.module.debug_frame = (struct unspool_bytes){ 0 };
}

static int new_firmware(void **state)
{
	static const uint8_t id[20] = "a twenty-byte build";

	(void)state;
	target_init(&t);
	target_fill_with_calls(&t);
	cfi_cie(&t.debug_frame);
	cfi_emit(&t.debug_frame, "def_cfa r13 8; offset r4 2; offset r14 1");
	cfi_fde(&t.debug_frame, TARGET_CODE, ROOT - TARGET_CODE);
	cfi_fde(&t.debug_frame, ROOT, 0x100);
	cfi_emit(&t.debug_frame, "undefined r14");
	target_load(&t);
	t.module.build_id = target_bytes(id, sizeof(id), 0);
	build_stack(&t.regs, TARGET_STACK_TOP, 16, scattered);
	crash = (struct unspool_crash){ .space = &t.space, .regs = &t.regs };
	if (!text)
		text = g_string_new(NULL);
	return 0;
}

static struct unspool_store ram_store(size_t size)
{
	return (struct unspool_store){ .memory = guarded_alloc(size), .size = size };
}

static const char *printed(const struct unspool_store *store)
{
	unspool_record_print(&writer, store, &t.space);
	return take_text();
}

/* What a console would have shown. */
static const char *live_trace(const struct unspool_regs *regs)
{
	unspool_print(&writer, &t.space, regs, NULL);
	return take_text();
}

static const char *saved_and_printed(const struct unspool_store *store)
{
	assert_true(unspool_record_save(store, &crash));
	return printed(store);
}
