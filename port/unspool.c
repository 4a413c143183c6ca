// SPDX-License-Identifier: MIT
/*
 * All of the library's C code, as one translation unit. port/unspool-asm.S is the rest.
 *
 * "unspool link" compiles both with a header that says what the image uses, which
 * port/link/probe.h describes. Without that header they hold everything.
 */
#include <unspool/sources.h>

#if !defined(UNSPOOL_TAILORED) || UNSPOOL_HAS_PORT
#define HAS_PORT 1
#else
#define HAS_PORT 0
#endif

#include UNSPOOL_ARCH_C

#if HAS_PORT
#include "panic/cpus.c"
#include "panic/image.c"
#include "panic/report.c"
#include "panic/panic.c"
#include "panic/warn.c"
#include "panic/self-check.c"
#endif
