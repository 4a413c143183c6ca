/* SPDX-License-Identifier: MIT */
/*
 * An image with one space, module, store or writer (see config.h) names it outright. The macros
 * here then ignore their argument, and the panic path supplies the functions.
 */
#ifndef UNSPOOL_BASE_OWN_H
#define UNSPOOL_BASE_OWN_H

#include <unspool/record.h>

#include "base.h"

#if ONE_IMAGE
ALWAYS_INLINE const struct unspool_space *own_space(void);
ALWAYS_INLINE struct unspool_module own_module(void);
ALWAYS_INLINE struct unspool_range own_stack(void);
INLINE void own_feed(void);

#define THE_SPACE(space)   ((void)(space), own_space())
#define THE_MODULE(module) ((void)(module), own_module())
#define PANIC_STACK(space) ((void)(space), own_stack())

/* A pointer to a module then says only that an address is in code, and is never followed. */
#define OWN_MODULE ((const struct unspool_module *)sizeof(void *))
#else
#define THE_SPACE(space)   (space)
#define THE_MODULE(module) (*(module))
#define PANIC_STACK(space) ((space)->panic_stack)
#endif

/* A number in the space or the store. If it is the port's, the link has told us its value. */
#if !READS_ANY_SPACE && FINDS(HAS_PORT) && PORT_IS_KNOWN
#define SPACE_NUMBER(space, field) ((void)(space), (size_t)UNSPOOL_SETS_space_##field)
#else
#define SPACE_NUMBER(space, field) (THE_SPACE(space)->field)
#endif

#if ONE_STORE
ALWAYS_INLINE const struct unspool_store *own_store(void);

#define THE_STORE(store)	   ((void)(store), own_store())
#define STORE_NUMBER(store, field) ((void)(store), (size_t)UNSPOOL_SETS_store_##field)
#else
#define THE_STORE(store)	   (store)
#define STORE_NUMBER(store, field) ((store)->field)
#endif

#if ONE_WRITER
INTERNAL void own_write(const char *text, size_t size);
#endif

/* Every loop that can run long calls this, so that a report outlives a watchdog. */
ALWAYS_INLINE void feed_watchdog(const struct unspool_space *space)
{
#if ONE_IMAGE
	(void)space;
	own_feed();
#else
	if (HAS_WATCHDOG && space && RARELY(space->feed_watchdog))
		space->feed_watchdog();
#endif
}

#endif
