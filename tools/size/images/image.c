// SPDX-License-Identifier: MIT
/*
 * A small program with the manual's set-up. WRITE, STORE, SELF_CHECK and LAST_CRASH each add what
 * they name. With BARE it is the same program without unspool, hooks and all.
 */
#include <unspool/panic.h>
#include <unspool/trap.h>

#define DEVICE (*(volatile uint32_t *)0x40000000)

extern char stack_bottom[], stack_top[];

void start(void);
void console_write(const char *text, size_t size);
void reset(void);

void console_write(const char *text, size_t size)
{
	while (size--) {
		while (!(DEVICE & 0x80))
			continue;
		DEVICE = (uint8_t)*text++;
	}
}

void reset(void)
{
	DEVICE = 0x05fa0004;
}

#ifndef BARE
static const struct unspool_stack stack = { UNSPOOL_RANGE(stack_bottom, stack_top), "main" };

const struct unspool_port unspool_port = {
#ifdef WRITE
	.write = console_write,
#endif
#ifdef STORE
	.store = { .memory = (void *)0x2000fc00, .size = 1024 },
#endif
	.halt = reset,
	.space = { .stacks = &stack, .stack_count = 1 },
};
#endif

#ifdef __thumb__
void HardFault_Handler(void);

__attribute__((__section__(".start"), __used__)) static void (*const vectors[])(void) = {
	(void (*)(void))stack_top,
	start,
	reset,
#ifdef BARE
	reset,
#else
	HardFault_Handler,
#endif
};
#endif

void start(void)
{
#if defined(SELF_CHECK) && !defined(BARE)
	unspool_self_check();
#endif
#if defined(LAST_CRASH) && !defined(BARE)
	if (unspool_last_crash())
		unspool_record_clear(&unspool_port.store);
#endif
	while (DEVICE) {
		void (*volatile hook)(void) = reset;
		void (*volatile write)(const char *text, size_t size) = console_write;

		write("", 0);
		hook();
	}
#if !defined(__thumb__) && !defined(BARE)
	if (DEVICE)
		unspool_panic("why");
	unspool_panic_trap((void *)stack_bottom);
#endif
}
