// SPDX-License-Identifier: MIT
#include "guest.h"

#define NOINLINE __attribute__((__noinline__))

extern __attribute__((__visibility__("hidden"))) volatile struct guest_header header;

#define NOTE_CALLER(n) (header.return_addresses[n] = (uintptr_t)__builtin_return_address(0))

static NOINLINE void ring_doorbell(volatile uint32_t *device)
{
	NOTE_CALLER(0);
	*device = 1;
}

/* Its frame is larger than a page, so a walk has to translate more than one. */
static NOINLINE void submit_request(volatile uint32_t *device)
{
	char request[5000];

	NOTE_CALLER(1);
	__asm__ __volatile__("" : : "r"(request) : "memory");
	ring_doorbell(device);
	__asm__ __volatile__("" : : "r"(request) : "memory");
}

NOINLINE void guest_main(volatile uint32_t *device)
{
	NOTE_CALLER(2);
	submit_request(device);
	__asm__ __volatile__("" ::: "memory");
}
