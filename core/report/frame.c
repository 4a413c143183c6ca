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

static void put_number(const struct unspool_writer *writer, const struct unspool_frame *frame)
{
	uint32_t n = frame->number;

	unspool_put(writer, "  #");
	unspool_put_decimal(writer, n);
	unspool_put(writer, frame->sure ? &"    "[(n > 9) + (n > 99)] : &"  ? "[n > 9]);
}

static bool put_name(const struct unspool_writer *writer, const struct unspool_frame *frame,
		     const struct unspool_options *options)
{
	if (CONFIG_UNSPOOL_HOOKS && frame->label) {
		unspool_put_untrusted(writer, frame->label);
		return true;
	}
#if CONFIG_UNSPOOL_NAMES
	if (frame->module && !(options && options->no_names))
		return unspool_print_symbol(writer, frame->module, frame->pc, frame->call_site);
#else
	(void)options;
#endif
	return false;
}

INTERNAL void put_frame(const struct unspool_writer *writer, const struct unspool_frame *frame,
			const struct unspool_options *options)
{
	const struct unspool_module *module = frame->module;
	bool named;

	put_number(writer, frame);
	put_address(writer, frame->pc);
	if (!frame->label && !(module && (module->name || module->bias || module->packed.start)))
		return;
	unspool_put(writer, "  ");
	named = put_name(writer, frame, options);
	if (!module || (!module->name && (named || !module->bias)))
		return;

	unspool_put(writer, named ? " [" : "[");
	if (module->name)
		unspool_put_untrusted(writer, module->name);
	if (!named) {
		unspool_put(writer, "+0x");
		unspool_put_hex(writer, frame->module_pc, 1);
	}
	unspool_put(writer, "]");
}

UNSPOOL_API void unspool_print_frame(const struct unspool_writer *writer,
				     const struct unspool_frame *frame,
				     const struct unspool_options *options)
{
	put_frame(writer, frame, options);
	unspool_put(writer, "\n");
}

UNSPOOL_API void unspool_print_module(const struct unspool_writer *writer,
				      const struct unspool_module *module)
{
	const uint8_t *id = module->build_id.start;
	size_t size = bytes_size(&module->build_id);

	unspool_put(writer, "  ");
	unspool_put_untrusted(writer, module->name ? module->name : "image");
	unspool_put(writer, size ? " build-id " : " build-id none");
	for (size_t n = 0; n < size && n < MAX_BUILD_ID; n++)
		unspool_put_hex(writer, id[n], 2);
	unspool_put(writer, " at ");
	put_address(writer, module->text.start);
	if (module->bias) {
		unspool_put(writer, " bias ");
		put_address(writer, module->bias);
	}
	unspool_put(writer, "\n");
}
