/* SPDX-License-Identifier: MIT */
/* Traces in LLVM's Symbolizer Markup Format. It has no word for an unsure frame, so "?" follows. */
#include <unspool/record.h>

#include "text.h"

#define MARKUP_MAX_FRAMES  128
#define MARKUP_MAX_MODULES 8

static void markup_address(const struct unspool_writer *writer, unspool_addr address)
{
	unspool_put(writer, ":0x");
	unspool_put_hex(writer, address, 1);
}

/* A colon or a brace in a name would be taken for markup. */
static void markup_name(const struct unspool_writer *writer, const char *name)
{
	for (unsigned n = 0; n < 64 && name[n]; n++) {
		char c = name[n];

		writer->write(writer->context, c < ' ' || c >= '{' || c == ':' ? "?" : &c, 1);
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
static NOINLINE void markup_modules(const struct unspool_writer *writer, struct folded_walk *walk)
{
	const struct unspool_frame *frame = &walk->frame;
	const struct unspool_module *modules[MARKUP_MAX_MODULES];
	struct unspool_range touched[MARKUP_MAX_MODULES];
	unsigned count = 0, n;
	enum trace_line line;

	while ((line = fold_next(walk)) != TRACE_END) {
		if (line != TRACE_FRAME || !frame->module || !bytes_size(&frame->module->build_id))
			continue;
		for (n = 0; n < count && modules[n] != frame->module;)
			n++;
		if (n == MARKUP_MAX_MODULES)
			continue;
		if (n == count || frame->call_site < touched[n].start)
			touched[n].start = frame->call_site;
		if (n == count || frame->call_site >= touched[n].end)
			touched[n].end = frame->call_site + 1;
		if (n == count)
			modules[count++] = frame->module;
	}
	unspool_put(writer, "{{{reset}}}\n");
	for (n = 0; n < count; n++)
		markup_module(writer, modules[n], &touched[n], n);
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

UNSPOOL_API struct unspool_end unspool_print_markup(const struct unspool_writer *writer,
						    const struct unspool_space *space,
						    const struct unspool_regs *regs,
						    const struct unspool_options *options)
{
	uint32_t max = options && options->max_lines ? options->max_lines : MARKUP_MAX_FRAMES;
	struct listing list = { writer, false };
	struct folded_walk walk;
	enum trace_line line;
	uint32_t lines = 0;

	fold_start(&walk, space, regs, options);
	markup_modules(writer, &walk);

	fold_start(&walk, space, regs, options);
	while ((line = fold_next(&walk)) != TRACE_END) {
		lines += line == TRACE_FRAME;
		if (lines > max)
			continue;
		if (line == TRACE_FRAME)
			markup_frame(writer, &walk.frame);
		else
			list_cycle(&list, walk.period, walk.hidden);
	}
	if (lines > max)
		list_cut(&list, lines - max);
	unspool_print_end(writer, unspool_why(&walk.cursor));
	return unspool_why(&walk.cursor);
}
