// SPDX-License-Identifier: MIT
/*
 * All of the library's C code, as one translation unit. port/unspool-asm.S is the rest.
 *
 * "unspool link" compiles both with a header that says what the image uses, which
 * port/link/probe.h describes. Without that header they hold everything.
 */
#define UNSPOOL_LIBRARY
#define UNSPOOL_ONE_UNIT

#include <unspool/context.h>
#include <unspool/guest.h>
#include <unspool/panic.h>
#include <unspool/rtos.h>
#include <unspool/sources.h>
#include <unspool/trap.h>

#include "panic/config.h"
#if TAILORED
#include "link/exports.h"
#endif

#include UNSPOOL_ARCH_C

#if HAS_PORT
#include "panic/image.c"
#include "panic/console.c"
#include "panic/cpus.c"
#include "panic/report.c"
#include "panic/panic.c"
#include "panic/warn.c"
#include "panic/self-check.c"
#include "rtos/lists.c"
#include "rtos/tasks.c"
#ifdef UNSPOOL_RTOS_EXC_RETURN
#include "rtos/cortex-m.c"
#endif
#if TAILORED && !IS_HOSTED
#include "panic/libc.c"
#endif
#endif
#include "panic/callers.c"
