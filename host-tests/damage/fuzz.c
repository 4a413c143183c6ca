// SPDX-License-Identifier: MIT
/*
 * Replaces one part of the scene with the fuzzer's input, after a byte of choices. FUZZ_PART is:
 *
 *	EH_FRAME	a byte for the size of .eh_frame_hdr, that header, then .eh_frame
 *	DEBUG_FRAME	the section
 *	EXPRESSION	the bytes of one expression
 */
#include <dwarf.h>
#include <stdio.h>

#include "scene.h"

enum part {
	EH_FRAME,
	DEBUG_FRAME,
	EXPRESSION
};

static const enum part part = FUZZ_PART;
enum choice {
	INDEX = 1,
	SCAN = 2,
	BIAS = 4,
	AT_CALL = 8,
	FRAME_SHIFT = 4
};

static struct unspool_module module;

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Nothing happens if @corpus is a file to reproduce. */
static void write_seed(const char *corpus, const struct cfi *header, const uint8_t *bytes,
		       size_t size)
{
	static unsigned count;
	char path[4096];
	FILE *file;

	snprintf(path, sizeof(path), "%s/seed-%u", corpus, count++);
	file = fopen(path, "wb");
	if (!file)
		return;
	fputc(0, file);
	if (part == EH_FRAME)
		fputc(header ? (int)header->size : 0, file);
	if (header && header->size <= UINT8_MAX)
		fwrite(header->bytes, 1, header->size, file);
	fwrite(bytes, 1, size, file);
	fclose(file);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
	const char *corpus = *argc > 1 ? (*argv)[1] : "";

	scene_build();
	module = t.module;
	if (part == EH_FRAME) {
		write_seed(corpus, NULL, t.eh_frame.bytes, t.eh_frame.size);
		write_seed(corpus, &scene_header, t.eh_frame.bytes, t.eh_frame.size);
	} else if (part == DEBUG_FRAME) {
		write_seed(corpus, NULL, t.debug_frame.bytes, t.debug_frame.size);
	} else {
		write_seed(corpus, NULL, (const uint8_t[]){ DW_OP_breg7, 56 }, 2);
	}
	return 0;
}

/* A heap block of the exact size, which AddressSanitizer guards on both sides. */
static struct unspool_bytes heap_table(const uint8_t *data, size_t size, uint64_t address)
{
	uint8_t *copy = size ? memcpy(malloc(size), data, size) : NULL;

	return (struct unspool_bytes){ copy, size ? copy + size : NULL, address - (uintptr_t)copy };
}

/* The first function gets the expression for its CFA, its return address or rbp. */
static struct unspool_bytes wrap_expression(const uint8_t *data, size_t size, unsigned use)
{
	static const char *const uses[] = { ".byte 0x0f", ".byte 0x10; .byte rip",
					    ".byte 0x16; .byte rip", ".byte 0x16; .byte rbp" };
	struct cfi *table = &t.eh_frame;

	table->size = scene[0].fde_start;
	table->fde_count = table->cie_offset = 0;
	cfi_fde(table, TARGET_CODE, FUNCTION_SIZE * SCENE_FRAMES);
	cfi_emit(table, "def_cfa_offset 64; %s", uses[use % ARRAY_SIZE(uses)]);
	cfi_uleb(table, size);
	for (size_t i = 0; i < size; i++)
		cfi_fixed(table, data[i], 1);
	cfi_extend_record(table);
	return heap_table(table->bytes, table->size, table->address);
}

static uint32_t *add_index(void)
{
	size_t words = unspool_index(&t.module, NULL, 0);
	uint32_t *storage = words ? malloc(words * sizeof(*storage)) : NULL;

	if (unspool_index(&t.module, storage, words) != words)
		broken("the index changes its size");
	return storage;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct unspool_bytes *table = &t.module.eh_frame;
	uint32_t *index = NULL;
	unsigned choices;

	if (size < 2 || size > CFI_MAX_BYTES / 2 || (part == EH_FRAME && data[1] > size - 2))
		return -1;
	choices = *data++;
	size--;
	t.module = module;
	if (part == EH_FRAME) {
		t.module.eh_frame_hdr = heap_table(data + 1, data[0], scene_header.address);
		*table = heap_table(data + 1 + data[0], size - 1 - data[0], t.eh_frame.address);
	} else if (part == DEBUG_FRAME) {
		t.module.eh_frame = (struct unspool_bytes){ 0 };
		table = &t.module.debug_frame;
		*table = heap_table(data, size, t.debug_frame.address);
	} else {
		*table = wrap_expression(data, size, choices >> FRAME_SHIFT);
	}
	t.module.bias = choices & BIAS ? TARGET_CODE : 0;
	t.options.scan = choices & SCAN;
	t.options.max_frames = 2 * SCENE_FRAMES;
	if (choices & INDEX)
		index = add_index();
	target_start(&t, scene[(choices >> FRAME_SHIFT) % SCENE_FRAMES].pc, scene[0].sp,
		     !(choices & AT_CALL));
	checked_walk(true);

	free(index);
	free((void *)table->start);
	free((void *)t.module.eh_frame_hdr.start);
	return 0;
}
