/* SPDX-License-Identifier: MIT */
/* For an x86_64 Linux module: its own frames by their CFI, and the kernel's by a packed table. */
#ifndef UNSPOOL_LINUX_H
#define UNSPOOL_LINUX_H

#include <unspool/unspool.h>

/* From the module's init and exit functions. No trace may be running. Returns 0 or -ENOMEM. */
UNSPOOL_API int unspool_linux_init(void);
UNSPOOL_API void unspool_linux_exit(void);

/*
 * Copies what "unspool pack vmlinux" wrote, names included. Call it once, before any trace. Returns
 * 0, -ENOMEM, or -ENOEXEC if that is not a table of the running kernel.
 */
UNSPOOL_API int unspool_linux_load_kernel_table(const void *table, size_t size);

/* For walks from the calling context, whichever that is. It neither sleeps nor takes a lock. */
UNSPOOL_API const struct unspool_space *unspool_linux_space(void);

UNSPOOL_API void unspool_linux_print(const struct unspool_regs *regs);

/* To the kernel's log, from the calling function. */
UNSPOOL_INLINE void unspool_linux_dump_stack(void)
{
	struct unspool_regs regs;

	unspool_capture(&regs);
	unspool_linux_print(&regs);
	UNSPOOL_KEEP_FRAME();
}

#endif
