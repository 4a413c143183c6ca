// SPDX-License-Identifier: MIT
/* Stands in for the library in the probing link, whose image is read and never run. */
#include "probe.h"

extern const char unspool_port[];

/*
 * A linker script makes each public symbol an alias of this, which is aligned for any of them. Its
 * reference keeps the port from LTO and --gc-sections.
 */
__attribute__((__aligned__(8))) const void *unspool_stub(void);

const void *unspool_stub(void)
{
	return unspool_port;
}

/*
 * These keep the C library's own definitions out of the link. Each has a second name, by which to
 * tell it from the user's, and an assembly statement, so that no two are merged.
 */
#define DEFAULT(name)                                                                 \
	static void unspool_stub_##name(void)                                         \
	{                                                                             \
		__asm__ __volatile__("/* " #name " */");                              \
	}                                                                             \
	__attribute__((__weak__, __alias__("unspool_stub_" #name))) void weak_##name( \
		void) __asm__(#name);

WEAK_DEFAULTS(DEFAULT)

#ifdef UNSPOOL_CMSIS
#include "../../arch/cortex-m/cmsis/handlers.c"
#endif
