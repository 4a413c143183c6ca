// SPDX-License-Identifier: MIT
/* A boot loader that reports the last crash, or else starts the application at SLOT. */
#include "../firmware/board.h"
#include "store.h"

#define VTOR (*(volatile uint32_t *)0xe000ed08)

struct vectors {
	void *stack;
	void (*reset)(void);
};

static const struct unspool_range ram = UNSPOOL_RANGE(_sram, _estack);

const struct unspool_port unspool_port = {
	.store = CRASH_STORE,
	.write = uart_write,
	.space = { .readable = &ram, .readable_count = 1 },
};

/* Semihosting's SYS_EXIT, for an application that has finished. */
static void power_off(void)
{
	__asm__ volatile("movs r0, #0x18; movw r1, #0x26; movt r1, #2; bkpt 0xab");
}

int main(void)
{
	const struct vectors *application = (const struct vectors *)SLOT;

	if (unspool_last_crash())
		power_off();
	VTOR = SLOT;
	__asm__ volatile("mov sp, %0; bx %1" : : "r"(application->stack), "r"(application->reset));
	return 0;
}
