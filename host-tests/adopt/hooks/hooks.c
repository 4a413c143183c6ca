// SPDX-License-Identifier: MIT
/* A port whose hook takes a known amount of stack or, by a macro, an amount with no bound. */
#include <unspool/panic.h>

#define NOINLINE __attribute__((noinline))

static volatile size_t sink;
static void (*volatile callback)(void);

// NOLINTNEXTLINE(misc-no-recursion)
static NOINLINE void send(size_t size)
{
	volatile char packet[700];

	packet[size] = 1;
#if defined(RECURSES)
	if (sink)
		send(size + 1);
#elif defined(ALLOCATES)
	sink = (size_t)__builtin_alloca(size);
#elif defined(CALLS_BACK)
	callback();
#endif
	sink = (size_t)packet[sink];
}

static NOINLINE void write_line(const char *text, size_t size)
{
	volatile char line[3000];

	line[size] = *text;
	send(size);
	sink = (size_t)line[sink];
}

const struct unspool_port unspool_port = { .write = write_line };

void start(void);

void start(void)
{
	callback = start;
	unspool_panic("now");
}
