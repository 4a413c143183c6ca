// SPDX-License-Identifier: MIT
/*
 * Tells "unspool link" what to look for, and where the target's compiler puts each field of the
 * port. It is only compiled to assembly, in which the lines that begin with "->" are read.
 */
#include <unspool/panic.h>

#include "probe.h"

#define SAY(kind, name, first, second) \
	__asm__ __volatile__("\n.ascii \"->" kind " " name " %0 %1\"" : : "i"(first), "i"(second));

#define FIELD(kind, field) \
	SAY(kind, #field, offsetof(struct unspool_port, field), sizeof(unspool_port.field))

#define HOOK(field)	 FIELD("hook", field)
#define ADDRESS(field)	 FIELD("address", field)
#define NUMBER(field)	 FIELD("number", field)
#define SYMBOL(name)	 SAY("symbol", #name, 0, 0)
#define WORD(name, word) SAY("word", #name, word, 0)
#define DEFAULT(name)	 SAY("default", #name, 0, 0)

void unspool_describe(void);

void unspool_describe(void)
{
	PUBLIC_SYMBOLS(SYMBOL)
	PORT_SYMBOLS(SYMBOL)
	WEAK_DEFAULTS(DEFAULT)
	PORT_FIELDS(HOOK, ADDRESS, NUMBER) /* NOLINT(bugprone-sizeof-expression) */
#ifdef UNSPOOL_PROBED_WORDS
	UNSPOOL_PROBED_WORDS(WORD)
#endif
	SAY("stub", "unwind", offsetof(struct unspool_stub, unwind), sizeof(struct unspool_stub))
}
