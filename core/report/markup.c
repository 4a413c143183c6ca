/* SPDX-License-Identifier: MIT */
/* Traces in LLVM's Symbolizer Markup Format. It has no word for an unsure frame, so "?" follows. */
#include <unspool/record.h>

#include "text.h"

#define MARKUP_MAX_MODULES 8

static void markup_address(const struct unspool_writer *writer, unspool_addr address)
{
	put_number(writer, ":0x", address, 1);
}

/* A colon or a brace in a name would be taken for markup. */
static void markup_name(const struct unspool_writer *writer, const char *name)
{
	for (unsigned n = 0; n < 64 && name[n]; n++) {
		char c = name[n];

		put_bytes(writer, c < ' ' || c >= '{' || c == ':' ? "?" : &c, 1);
	}
}

static void markup_module(const struct unspool_writer *writer, const struct unspool_module *module,
			  const struct unspool_range *code, unsigned number)
{
	const uint8_t *id = module->build_id.start;

	unspool_put(writer, "{{{module:");
	unspool_put_decimal(writer, number);
	unspool_put(writer, ":");
	markup_name(writer, module->name ? module->name : "image");
	unspool_put(writer, ":elf:");
	for (size_t n = 0; n < bytes_size(&module->build_id); n++)
		unspool_put_hex(writer, id[n], 2);

	unspool_put(writer, "}}}\n{{{mmap");
	markup_address(writer, code->start);
	markup_address(writer, code->end - code->start);
	unspool_put(writer, ":load:");
	unspool_put_decimal(writer, number);
	unspool_put(writer, ":rx");
	markup_address(writer, code->start - module->bias);
	unspool_put(writer, "}}}\n");
}

/* Modules must be announced first, and a packed table's text may be in several places. */
struct touched_code {
	const struct unspool_module *modules[MARKUP_MAX_MODULES];
	struct unspool_range ranges[MARKUP_MAX_MODULES];
	unsigned count;
};

static void touch_code(void *context, const struct trace *trace, enum trace_line line)
{
	const struct unspool_frame *frame = &trace->frame;
	struct touched_code *code = context;
	unsigned n = 0;

	if (line != TRACE_FRAME || !frame->module || !bytes_size(&frame->module->build_id))
		return;
	while (n < code->count && code->modules[n] != frame->module)
		n++;
	if (n == MARKUP_MAX_MODULES)
		return;
	if (n == code->count || frame->call_site < code->ranges[n].start)
		code->ranges[n].start = frame->call_site;
	if (n == code->count || frame->call_site >= code->ranges[n].end)
		code->ranges[n].end = frame->call_site + 1;
	if (n == code->count)
		code->modules[code->count++] = frame->module;
}

static void markup_frame(const struct unspool_writer *writer, const struct unspool_frame *frame)
{
	unspool_put(writer, "{{{bt:");
	unspool_put_decimal(writer, frame->number);
	markup_address(writer, frame->pc);
	unspool_put(writer, frame->pc == frame->call_site ? ":pc}}}" : ":ra}}}");
	if (frame->label) {
		unspool_put(writer, " ");
		markup_name(writer, frame->label);
	}
	unspool_put(writer, frame->sure ? "\n" : " ?\n");
}

static void markup_line(void *context, const struct trace *trace, enum trace_line line)
{
	const struct listing *list = context;

	if (line == TRACE_FRAME)
		markup_frame(list->writer, &trace->frame);
	else
		list_line(context, trace, line);
}

UNSPOOL_API struct unspool_end unspool_print_markup(const struct unspool_writer *writer,
						    const struct unspool_space *space,
						    const struct unspool_regs *regs,
						    const struct unspool_options *options)
{
	struct listing list = { writer, space, options, false };
	struct touched_code code;

	code.count = 0;
	walk_trace(space, regs, options, line_limit(options), touch_code, &code);
	unspool_put(writer, "{{{reset}}}\n");
	for (unsigned n = 0; n < code.count; n++)
		markup_module(writer, code.modules[n], &code.ranges[n], n);
	return walk_trace(space, regs, options, line_limit(options), markup_line, &list);
}
