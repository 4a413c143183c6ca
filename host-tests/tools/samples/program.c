// SPDX-License-Identifier: MIT
/* A program for any architecture. It is linked and examined, never run. */
#define KEEP __attribute__((noinline, used))

#ifndef SEED
#define SEED 1
#endif

volatile int sink;

int leaf(int n);
int small_frame(int n);
int large_frame(int n);
int discarded(int n);
void _start(void);

KEEP int leaf(int n)
{
	return n * sink + SEED;
}

KEEP int small_frame(int n)
{
	return leaf(n) + leaf(sink) * n;
}

KEEP int large_frame(int n)
{
	volatile char buffer[400];

	buffer[sink] = (char)small_frame(n);
	return buffer[n];
}

/* Nothing calls it. It is long enough for its FDE to cover the first functions that are kept. */
int discarded(int n)
{
	volatile char buffer[72];

#pragma GCC unroll 32
	for (int i = 0; i < 32; i++)
		buffer[i] = (char)leaf(n + i);
	return buffer[n];
}

void _start(void)
{
	for (;;)
		sink = large_frame(sink);
}
