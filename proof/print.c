// SPDX-License-Identifier: MIT
/* Each line that a report has for registers, a frame, the end of a trace or the image. */
#include "image.h"

extern const struct trace any_trace;
extern const bool any_choice[3];
extern const enum trace_line any_line;

INTERNAL void own_write(const char *text, size_t size)
{
	/*@ assert readable: \valid_read(text + (0 .. size - 1)); */
}

int main(void)
{
	struct listing list = { .line_open = any_choice[0] };
	struct trace trace = any_trace;

	if (!table_declares_the_code() || trace.cursor.why >= UNSPOOL_STOP_COUNT)
		return 0;
	trace.frame.stack = any_choice[1] ? stack.name : NULL;
	trace.frame.module = any_choice[2] ? OWN_MODULE : NULL;
	list_line(&list, &trace, any_line);
	unspool_print_regs(NULL, &any_regs);
	unspool_print_module(NULL, OWN_MODULE);
	return 0;
}
