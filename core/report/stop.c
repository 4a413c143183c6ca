// SPDX-License-Identifier: MIT
/* The reasons to stop, in words. docs/troubleshooting.md has a section for each. */
#include "text.h"

/* A reason that this build can neither give nor read from a record needs no words. */
#define ANY_REASON (!ONE_IMAGE || CALLS(stop_name) || CALLS(print_end))

#if ANY_REASON
#define RARE(text) text "\0"
#else
#define RARE(text) "\0"
#endif
#if ANY_REASON || HAS_FILTERS
#define FILTERED(text) text "\0"
#else
#define FILTERED(text) "\0"
#endif
#if ANY_REASON || HAS_EXPRESSIONS
#define EVALUATED(text) text "\0"
#else
#define EVALUATED(text) "\0"
#endif
#if ANY_REASON || UNSPOOL_ARCH_PRIVILEGES
#define PRIVILEGED(text) text "\0"
#else
#define PRIVILEGED(text) "\0"
#endif
#if ANY_REASON || HAS_USERS_REGS
#define GIVEN(text) text "\0"
#else
#define GIVEN(text) "\0"
#endif

/* clang-format off */
/* In the order of enum unspool_stop. */
static const char stop_names[] =
	RARE("not ended")
	"complete\0"
	FILTERED("frame limit")
	FILTERED("stop module")
	PRIVILEGED("user mode")
	PRIVILEGED("secure state")
	"unsure\0"
#if HAS_PACKED
	RARE("no tables")
#else
	"no tables\0"
#endif
	"no rule\0"
	RARE("cannot unwind")
	RARE("unknown CIE")
	"outside all code\0"
	"zero return address\0"
	"unreadable\0"
	"outside all stacks\0"
	RARE("bad frame pointer")
	"bad trap frame\0"
	"no progress\0"
	"too many stacks\0"
	"lost register\0"
	"no return address\0"
	"bad table\0"
	RARE("table too long")
	EVALUATED("bad expression")
	EVALUATED("expression too long")
	EVALUATED("expression too deep")
	GIVEN("no registers")
	RARE("table not embedded")
	RARE("table of another build")
	RARE("table of another format")
#if !(CONFIG_UNSPOOL_FILTERS && CONFIG_UNSPOOL_SCAN && CONFIG_UNSPOOL_HOOKS && \
      CONFIG_UNSPOOL_STUBS && CONFIG_UNSPOOL_ENTRIES && CONFIG_UNSPOOL_EXPRESSIONS)
	"configured out\0"
#else
	RARE("configured out")
#endif
	RARE("table not aligned")
	"follows no call"
#if ANY_REASON
	"\0unknown"
#endif
	;
/* clang-format on */

UNSPOOL_API const char *unspool_stop_name(unsigned why)
{
	return nth_string(stop_names,
			  ANY_REASON && why > UNSPOOL_STOP_COUNT ? UNSPOOL_STOP_COUNT : why);
}

UNSPOOL_API const char *unspool_stop_advice(unsigned why)
{
	switch (why) {
	case UNSPOOL_STOP_NO_TABLES:
		return "build with -fasynchronous-unwind-tables and KEEP .eh_frame, or pack a table";
	case UNSPOOL_STOP_NO_RULE:
	case UNSPOOL_STOP_CANT_UNWIND:
		return "give this code CFI, or declare it as an entry or a stub";
	case UNSPOOL_STOP_NO_MODULE:
		return "the stack is damaged, or this is code that needs a module";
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
	/* Where the link has made a packed table of the one image, little is left to get wrong. */
	const char *advice = HAS_RAW_TABLES ? unspool_stop_advice(end.why) : NULL;

	unspool_put(writer, "  end: ");
	unspool_put(writer, unspool_stop_name(end.why));
	if (end.why > UNSPOOL_STOP_COMPLETE)
		put_address(writer, " at ", end.where);
	if (advice) {
		unspool_put(writer, ": ");
		unspool_put(writer, advice);
	}
	put_newline(writer);
}
