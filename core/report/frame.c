// SPDX-License-Identifier: MIT
/*
 * The lines for a frame and for a module:
 *
 *	  #3    ffffffffa0001107  crc32+0x27/0x50 [netdrv]
 *	  #4  ? ffffffffa0001207  [netdrv+0x1207]
 *	  netdrv build-id 3fa91c... at ffffffffa0000000 bias ffffffffa0000000
 *
 * With no name, the offset is the address in the module's ELF file, as addr2line wants it.
 */
#include "text.h"

#define MAX_BUILD_ID 64

static bool put_name(const struct listing *list, const struct unspool_frame *frame)
{
	if ((HAS_INSERTS || HAS_REPLAY) && frame->label) {
		put_untrusted(list->writer, "  ", frame->label);
		return true;
	}
#if HAS_NAMES
	if (frame->module && !(HAS_OPTIONS && list->options && list->options->no_names))
		return put_symbol(list->writer, list->space, frame->module, frame->pc,
				  frame->call_site);
#endif
	return false;
}

INTERNAL void put_frame(const struct listing *list, const struct unspool_frame *frame)
{
	const struct unspool_writer *writer = list->writer;
	const struct unspool_module *module = frame->module;
	const char *mark = frame->sure ? "    " : "  ? ";
	uint32_t n = frame->number;
	bool named;

	put_decimal(writer, "  #", n);
	put_address(writer, mark + (n > 9) + (frame->sure && n > 99), frame->pc);
	named = put_name(list, frame);
	if (!module || (!THE_MODULE(module).name && (named || !THE_MODULE(module).bias)))
		return;

	put_untrusted(writer, named ? " [" : "  [",
		      THE_MODULE(module).name ? THE_MODULE(module).name : "");
	if (!named)
		put_number(writer, "+0x", frame->pc - THE_MODULE(module).bias, 1);
	unspool_put(writer, "]");
}

UNSPOOL_API void unspool_print_frame(const struct unspool_writer *writer,
				     const struct unspool_frame *frame,
				     const struct unspool_options *options)
{
	struct listing list = { writer, NULL, options, false };

	put_frame(&list, frame);
	put_newline(writer);
}

UNSPOOL_API void unspool_print_module(const struct unspool_writer *writer,
				      const struct unspool_module *module)
{
	const uint8_t *id = THE_MODULE(module).build_id.start,
		      *end = THE_MODULE(module).build_id.end;

	if (THE_MODULE(module).name) {
		put_untrusted(writer, "  ", THE_MODULE(module).name);
		unspool_put(writer, " build-id ");
	} else {
		unspool_put(writer, "  image build-id ");
	}
	if (!(ONE_IMAGE && HAS_PACKED) && id >= end)
		unspool_put(writer, "none");
	for (size_t n = 0; id < end && (ONE_IMAGE || n < MAX_BUILD_ID); n++)
		put_number(writer, "", *id++, 2);
	put_address(writer, " at ", THE_MODULE(module).text.start);
	if (THE_MODULE(module).bias)
		put_address(writer, " bias ", THE_MODULE(module).bias);
	put_newline(writer);
}
