/* SPDX-License-Identifier: MIT */
/* What this build of the panic path holds, as in core/base/config.h. Assembly may include this. */
#ifndef UNSPOOL_PORT_CONFIG_H
#define UNSPOOL_PORT_CONFIG_H

#include "../../core/base/config.h"

#define HAS_PORT FINDS(HAS_PORT)

#if TAILORED && PORT_IS_KNOWN
#define HAS_SMP SETS(cpu)
#elif defined(CONFIG_UNSPOOL_SMP)
#define HAS_SMP CONFIG_UNSPOOL_SMP
#else
#define HAS_SMP (UNSPOOL_DEFAULT && UNSPOOL_ARCH_USUALLY_SMP)
#endif

#ifndef CONFIG_UNSPOOL_MAX_CPUS
#define CONFIG_UNSPOOL_MAX_CPUS (UNSPOOL_ADDR_SIZE == 8 ? 1024 : 8)
#endif

#define HAS_CAPTURE                                                                    \
	(CALLS(capture) || CALLS(capture_caller) || CALLS(backtrace) || CALLS(warn) || \
	 CALLS(self_check))
#define HAS_WARNINGS (CALLS(warn) || CALLS(warn_at) || CALLS(trace_task) || CALLS(trace_tasks))

/* Reports take turns, so one stack would do. The others stand in for those of CPUs that die. */
#if !HAS_SMP
#define PANIC_SLOTS 1
#elif UNSPOOL_ADDR_SIZE == 8
#define PANIC_SLOTS 4
#else
#define PANIC_SLOTS 2
#endif

#endif
