// SPDX-License-Identifier: MIT
/* The reasons to stop, in words. docs/troubleshooting.md has a section for each. */
#include "text.h"

/* In the order of enum unspool_stop. One string needs no pointers, and so no relocation. */
static const char stop_names[] = "not ended\0"
				 "complete\0"
				 "frame limit\0"
				 "stop module\0"
				 "user mode\0"
				 "secure state\0"
				 "unsure\0"
				 "no tables\0"
				 "no rule\0"
				 "cannot unwind\0"
				 "unknown CIE\0"
				 "outside all code\0"
				 "zero return address\0"
				 "unreadable\0"
				 "outside all stacks\0"
				 "bad frame pointer\0"
				 "bad trap frame\0"
				 "no progress\0"
				 "too many stacks\0"
				 "lost register\0"
				 "no return address\0"
				 "bad table\0"
				 "table too long\0"
				 "bad expression\0"
				 "expression too long\0"
				 "expression too deep\0"
				 "no registers\0"
				 "table not embedded\0"
				 "table of another build\0"
				 "table of another format\0"
				 "configured out\0"
				 "table not aligned\0"
				 "unknown";

UNSPOOL_API const char *unspool_stop_name(unsigned why)
{
	const char *name = stop_names;

	if (why > UNSPOOL_STOP_COUNT)
		why = UNSPOOL_STOP_COUNT;
	while (why)
		why -= !*name++;
	return name;
}

UNSPOOL_API const char *unspool_stop_advice(unsigned why)
{
	if (!CONFIG_UNSPOOL_ADVICE)
		return NULL;
	switch (why) {
	case UNSPOOL_STOP_NO_TABLES:
		return "build with -fasynchronous-unwind-tables and KEEP .eh_frame, or pack a table";
	case UNSPOOL_STOP_NO_RULE:
	case UNSPOOL_STOP_CANT_UNWIND:
		return "give this code CFI, or declare it as an entry or a stub";
	case UNSPOOL_STOP_NO_MODULE:
		return "if this is code, declare a module for it";
	case UNSPOOL_STOP_BAD_READ:
	case UNSPOOL_STOP_BAD_STACK:
		return "if this is a stack, declare it";
	case UNSPOOL_STOP_BAD_FRAME_POINTER:
		return "if nothing calls the last function, declare it as an entry";
	case UNSPOOL_STOP_NO_REGISTERS:
		return "set the PC and SP";
	case UNSPOOL_STOP_TABLE_UNPATCHED:
	case UNSPOOL_STOP_TABLE_MISMATCH:
	case UNSPOOL_STOP_TABLE_VERSION:
		return "run unspool pack --embed after each link";
	case UNSPOOL_STOP_TABLE_UNALIGNED:
		return "align the table to 4 bytes";
	case UNSPOOL_STOP_CONFIGURED_OUT:
		return "enable the CONFIG_UNSPOOL option for these tables, hooks or stubs";
	default:
		return NULL;
	}
}

UNSPOOL_API void unspool_print_end(const struct unspool_writer *writer, struct unspool_end end)
{
	const char *advice = unspool_stop_advice(end.why);

	unspool_put(writer, "  end: ");
	unspool_put(writer, unspool_stop_name(end.why));
	if (end.why > UNSPOOL_STOP_COMPLETE) {
		unspool_put(writer, " at ");
		put_address(writer, end.where);
	}
	if (advice) {
		unspool_put(writer, ": ");
		unspool_put(writer, advice);
	}
	unspool_put(writer, "\n");
}
