// SPDX-License-Identifier: MIT
/* program BYTES: tracks known allocations in a depot, then prints the last one and the export. */
#include <stdio.h>
#include <stdlib.h>
#include <unspool/depot.h>
#include <unspool/posix.h>

static const struct unspool_space *space;
static struct unspool_depot depot;
static volatile uint32_t handle;

/* The trace ends at main(). */
static __attribute__((__noinline__)) void allocate(void)
{
	unspool_addr pcs[3];

	handle = unspool_depot_save(&depot, pcs, unspool_backtrace(space, pcs, 3, NULL, NULL));
}

static inline __attribute__((__always_inline__)) void grow(void)
{
	allocate(); /* the inlined call */
}

static __attribute__((__noinline__)) void parse(void)
{
	grow();
	UNSPOOL_KEEP_FRAME();
}

static __attribute__((__noinline__)) void render(void)
{
	allocate();
	allocate();
	UNSPOOL_KEEP_FRAME();
}

static void write_text(void *file, const char *text, size_t size)
{
	fwrite(text, 1, size, file);
}

int main(int argc, char **argv)
{
	const struct unspool_writer writer = { write_text, stdout };
	static struct unspool_process process;

	if (argc != 2)
		return 2;
	space = unspool_process_scan(&process);
	depot.size = strtoul(argv[1], NULL, 10);
	depot.memory = calloc(1, depot.size);
	for (volatile int n = 0; n < 5; n++)
		render();
	for (volatile int n = 0; n < 7; n++)
		parse();
	unspool_depot_print(&writer, &depot, handle, space);
	unspool_depot_export(&writer, &depot, space);
	return 0;
}
