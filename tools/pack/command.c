// SPDX-License-Identifier: MIT
/* unspool pack: writes the table to a file, or patches it into the image. */
#include <stdio.h>

#include "../../core/source/packed/format.h"
#include "../base/file.h"
#include "../base/output.h"
#include "../base/progress.h"
#include "../base/verb.h"
#include "pack.h"

/* Relinking moves code, which changes the table a little. */
#define SLACK_BYTES   32
#define SLACK_DIVISOR 256
#define RESERVE_ALIGN 16

static struct {
	char *output;
	gboolean embed, no_names, fast, as_is, force;
} flags;

static bool patch_image(const struct image *image, GBytes *table, const char *path, GError **error)
{
	const struct image_section *section = ranges_find(image->sections, image->reserved.address);
	size_t offset = section->file_offset + (image->reserved.address - section->start);
	g_autofree uint8_t *copy = g_memdup2(image->elf->bytes, image->elf->size);

	memset(copy + offset, 0, image->reserved.size);
	memcpy(copy + offset, g_bytes_get_data(table, NULL), g_bytes_get_size(table));
	return file_write(path, copy, image->elf->size, file_mode(image->path), error);
}

static size_t room_for(size_t size)
{
	return (size + size / SLACK_DIVISOR + SLACK_BYTES + RESERVE_ALIGN - 1) &
	       -(size_t)RESERVE_ALIGN;
}

static enum status ask_for_room(const struct image *image, size_t size, bool json, GError **error)
{
	size_t wanted = room_for(size);

	if (json)
		json_print(json_pack("{s:I}", "reserve", (json_int_t)wanted));
	else
		printf("%zu\n", wanted);
	fail(error, "%s: the table takes %zu bytes, and %zu are reserved; link again with %zu",
	     image->path, size, image->reserved.size, wanted);
	return STATUS_NO_ROOM;
}

static void print_report(const struct image *image, const struct pack_report *report)
{
	g_autofree char *id = hex_string(image->id, image->id_size);
	size_t total = report->unwind_bytes + report->map_bytes + report->name_bytes;

	json_print(json_pack("{s:s, s:s, s:I, s:I, s:I, s:I, s:i, s:i, s:i, s:i, s:i}",
			     "architecture", image->target->name, "id", id, "bytes",
			     (json_int_t)total, "unwind_bytes", (json_int_t)report->unwind_bytes,
			     "map_bytes", (json_int_t)report->map_bytes, "name_bytes",
			     (json_int_t)report->name_bytes, "functions", report->functions, "rows",
			     report->rows, "rules", report->rules, "filled", report->filled,
			     "corrected", report->corrected));
}

static bool check_usage(const char *path, GError **error)
{
	if (!flags.output && !flags.embed)
		return fail(error, "pack needs -o FILE or --embed");
	if (!flags.embed && file_is_same(flags.output, path))
		return fail(error, "%s: the table would replace the image; did you mean --embed?",
			    path);
	return true;
}

struct pack_options pack_given_options(void)
{
	return (struct pack_options){ .no_names = flags.no_names,
				      .fast = flags.fast,
				      .as_is = flags.as_is,
				      .force = flags.force,
				      .embedded = flags.embed };
}

static bool check_reserved(const struct image *image, GError **error)
{
	if (!image->reserved.bytes)
		return fail(error,
			    "%s: no space is reserved between the symbols " RESERVED_START
			    " and " RESERVED_END
			    "; link with unspool.mk or CMake, and strip afterwards",
			    image->path);
	if (image->reserved.address % PACKED_WORD_SIZE)
		return fail(error, "%s: " RESERVED_START " is not aligned to %u bytes", image->path,
			    PACKED_WORD_SIZE);
	return true;
}

bool pack_embed(const struct image *image, struct pack_report *report, size_t *room, GError **error)
{
	struct pack_options options = pack_given_options();
	g_autoptr(GBytes) table = NULL;

	options.embedded = true;
	if (!check_reserved(image, error))
		return false;
	table = pack_image(image, &options, report, error);
	if (!table)
		return false;
	if (g_bytes_get_size(table) <= image->reserved.size)
		return patch_image(image, table, image->path, error);
	*room = room_for(g_bytes_get_size(table));
	return true;
}

static enum status pack(const struct invocation *invocation, const char *output, GError **error)
{
	const struct pack_options options = pack_given_options();
	g_autoptr(Image) image = image_open(invocation->operands[0], error);
	g_autoptr(GBytes) table = NULL;
	struct pack_report report;
	size_t size;

	if (!image || (flags.embed && !check_reserved(image, error)))
		return STATUS_ERROR;
	progress_start();
	progress("packing", 0, 0);
	table = pack_image(image, &options, &report, error);
	progress_stop();
	if (!table)
		return STATUS_ERROR;
	size = g_bytes_get_size(table);
	if (flags.embed && size > image->reserved.size)
		return ask_for_room(image, size, invocation->json, error);
	if (flags.embed ? !patch_image(image, table, output, error)
			: !file_write(output, g_bytes_get_data(table, NULL), size, FILE_MODE_PLAIN,
				      error))
		return STATUS_ERROR;
	if (invocation->json)
		print_report(image, &report);
	return STATUS_OK;
}

static enum status run_pack(const struct invocation *invocation, GError **error)
{
	const char *path = invocation->operands[0];

	if (!check_usage(path, error))
		return STATUS_ERROR;
	return pack(invocation, flags.output ? flags.output : path, error);
}

const struct verb pack_verb = {
	.name = "pack",
	.operands = "ELF",
	.summary = "Make a small table of unwind rules and function names",
	.details = "If the reserved space is too small, --embed prints how many bytes to reserve,\n"
		   "and exits with status 3.\n\n"
		   "Examples:\n"
		   "  unspool pack --embed firmware.elf\n"
		   "  unspool pack --fast kernel.elf -o kernel.unspool\n",
	.options =
		(const GOptionEntry[]){
			{ "output", 'o', 0, G_OPTION_ARG_FILENAME, &flags.output,
			  "Write the table, or with --embed the image, here", "FILE" },
			{ "embed", 0, 0, G_OPTION_ARG_NONE, &flags.embed,
			  "Patch the table into the image's reserved space", NULL },
			{ "no-names", 0, 0, G_OPTION_ARG_NONE, &flags.no_names,
			  "Leave out function names", NULL },
			{ "fast", 0, 0, G_OPTION_ARG_NONE, &flags.fast,
			  "Add a lookup map that speeds up unspool_backtrace()", NULL },
			{ "as-is", 0, 0, G_OPTION_ARG_NONE, &flags.as_is,
			  "Neither fill in missing CFI nor correct false CFI", NULL },
			{ "force", 0, 0, G_OPTION_ARG_NONE, &flags.force,
			  "Pack even if most of the code has no CFI", NULL },
			G_OPTION_ENTRY_NULL,
		},
	.min_operands = 1,
	.max_operands = 1,
	.run = run_pack,
};
