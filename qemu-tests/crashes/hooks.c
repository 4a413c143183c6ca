// SPDX-License-Identifier: MIT
/* The memory and the hooks that both ports are made of. */
#include "crashes.h"

#define ALIGNED __attribute__((__aligned__(32)))

#ifdef ON_CORTEX_M
#define LOWEST __attribute__((__section__(".lowest")))
#else
#define LOWEST
#endif

ALIGNED struct plain_ram plain_ram;
ALIGNED LOWEST char deep_stack[DEEP_STACK_SIZE];
ALIGNED char store[STORE_SIZE];

const struct unspool_range plain_ram_range = UNSPOOL_RANGE(&plain_ram, &plain_ram + 1);
const struct unspool_stack_array deep_stack_array = {
	.first = UNSPOOL_STACK(deep_stack, "deep"),
	.stride = sizeof(deep_stack),
	.count = 1,
};

void (*volatile at_write)(void), (*volatile at_halt)(void), (*volatile check_store)(void);

void port_write(const char *text, size_t size)
{
	if (at_write)
		at_write();
	board_write(text, size);
}

void expect_panic_trace(void)
{
	expect_trace(current_truth[0], &panic_expectation);
}

void expect_printed(const char *text)
{
	say("@printed %s\n", text);
}

void port_halt(void)
{
	check_watchdog();
	say("\n"); /* a fault may have cut a line short */
	CHECK(unspool_record_export(&console, &unspool_port.store));
	if (at_halt)
		at_halt();
	else
		expect_panic_trace();
	if (check_store)
		check_store();
	unspool_record_clear(&unspool_port.store);
	kernel_next();
}

static void begin_new_truth(void)
{
	static struct truth truth;

	current_truth[0] = &truth;
}

static void (*volatile task_body)(void);

static TRACED void task_entry(void)
{
	begin_new_truth();
	TRUTH;

	task_body();
}

void run_on(struct unspool_range stack, void (*run)(void))
{
	static struct board_task first, second;

	task_body = run;
	board_task_init(&second, stack, task_entry);
	board_switch(&first, &second);
}

void start_fiber(struct unspool_range stack, void (*entry)(void), uintptr_t false_return)
{
	begin_new_truth();
#if defined(__arm__)
	__asm__ __volatile__("mov sp, %0\n\tmov lr, %2\n\tbx %1"
			     :
			     : "r"(stack.end), "r"(entry), "r"(false_return)
			     : "lr", "memory");
#elif defined(__aarch64__)
	__asm__ __volatile__("mov sp, %0\n\tmov x30, %2\n\tbr %1"
			     :
			     : "r"(stack.end), "r"(entry), "r"(false_return)
			     : "x30", "memory");
#elif defined(__riscv)
	__asm__ __volatile__("mv sp, %0\n\tmv ra, %2\n\tjr %1"
			     :
			     : "r"(stack.end), "r"(entry), "r"(false_return)
			     : "ra", "memory");
#else
	__asm__ __volatile__("mov %0, " SP_NAME "\n\tpush %2\n\tjmp *%1"
			     :
			     : "r"(stack.end), "r"(entry), "r"(false_return)
			     : "memory");
#endif
}

TRACED void fault_in_hook(void)
{
	*(volatile uint32_t *)opaque(BOARD_BAD_ADDRESS) = 1;
}
