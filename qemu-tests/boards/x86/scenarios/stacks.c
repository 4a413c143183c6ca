// SPDX-License-Identifier: MIT
/* Several stacks, user mode, the ways that a stack begins, and stacks that are damaged. */
#include "kernel.h"

static TRACED void nmi_handler(void)
{
	TRUTH;

	unspool_panic("hard lock-up");
}

static TRACED void fault_handler(void)
{
	TRUTH;

	pc_handle(VECTOR_NMI, nmi_handler);
	pc_nmi_self();
}

static TRACED void irq_handler(void)
{
	TRUTH;

	pc_handle(UNSPOOL_VECTOR_PAGE_FAULT, fault_handler);
	crash_by_store();
}

static TRACED void interrupted_task(void)
{
	TRUTH;

	board_interrupt(irq_handler);
}

SCENARIO(nmi_in_fault_in_irq)
{
	TRUTH;

	if (PC_HAS_IST)
		expect_text("interrupted, on stack irq");
	expect_text("interrupted, on stack task");
	task_switch(task_create("worker", interrupted_task, (struct unspool_range){ 0 }));
}

/* The program's stack pointer is aimed at kernel frames, which a careless walk would follow. */
static NORETURN void run_in_user_mode(const uint8_t *program, size_t size)
{
	static volatile uint8_t page[PAGE_SIZE] __attribute__((__aligned__(PAGE_SIZE)));

	while (size--)
		page[size] = program[size];
	pc_set_page_flags((const void *)page, PAGE_PRESENT | PAGE_USER);
	panic_expectation.end = "user mode";
	if (panic_expectation.frames == 1)
		panic_expectation.first_pc = (uintptr_t)page;
	__asm__ __volatile__("push %0; push %1; push $2; push %2; push %3; " IRET
			     :
			     : "i"(SELECTOR_USER_DATA),
			       "r"((char *)__builtin_frame_address(0) + sizeof(void *)),
			       "i"(SELECTOR_USER_CODE), "r"(page)
			     : "memory");
	__builtin_unreachable();
}

SCENARIO(system_call_from_user_mode)
{
	TRUTH;
	static const uint8_t program[] = { OPCODE_INT, VECTOR_SPARE };

	panic_expectation.frames = 3; /* the leaf, dispatch() and the stub */
	pc_open_gate_to_users(VECTOR_SPARE);
	pc_handle(VECTOR_SPARE, crash_by_store);
	run_in_user_mode(program, sizeof(program));
}

SCENARIO(fault_in_user_mode)
{
	TRUTH;
	static const uint8_t program[] = { OPCODE_HALT };

	expect_text("general protection fault");
	panic_expectation.frames = 1;
	run_in_user_mode(program, sizeof(program));
}

/* Starts a function on an empty stack, with the given return address or with none. */
static struct truth fresh_truth;
static uintptr_t fresh_stack[1024] __attribute__((__aligned__(16)));

static TRACED NORETURN __attribute__((__section__(".thread_code"))) void thread_main(void)
{
	current_truth[0] = &fresh_truth;
	truth_push(__func__, NULL, 0);
	crash_by_store();
	kernel_next();
}

static NORETURN void start_thread(unsigned words_above, uintptr_t fill)
{
	static const struct unspool_stack_array stack = { UNSPOOL_STACK(fresh_stack, "fresh"),
							  sizeof(fresh_stack), 1 };
	volatile uintptr_t *sp = (uintptr_t *)stack.first.range.end;

	while (words_above--)
		*--sp = fill;
	kernel_port.space.stack_arrays = &stack;
	kernel_port.space.stack_array_count = 1;
	__asm__ __volatile__("mov %0, " SP_NAME "; xor %%ebp, %%ebp; jmp *%1"
			     :
			     : "a"(sp), "c"(thread_main)
			     : "memory");
	__builtin_unreachable();
}

#define FILL_PATTERN (UINTPTR_MAX / 0xff * 0xa5)

SCENARIO(thread_with_no_return_address)
{
	start_thread(0, 0);
}

SCENARIO(thread_with_zero_at_the_top)
{
	start_thread(1, 0);
}

SCENARIO(thread_with_a_sentinel)
{
	static const unspool_addr sentinel = FILL_PATTERN;

	kernel_port.space.sentinels = &sentinel;
	kernel_port.space.sentinel_count = 1;
	start_thread(9, FILL_PATTERN);
}

SCENARIO(thread_with_a_declared_entry)
{
	extern const char thread_code[], thread_code_end[];
	static const struct unspool_range entry = UNSPOOL_RANGE(thread_code, thread_code_end);

	kernel_port.space.entries = &entry;
	kernel_port.space.entry_count = 1;
	start_thread(9, FILL_PATTERN);
}

/* "unspool pack" would see a function overwrite its own return address. */
static TRACED void write_wildly(uintptr_t *to, uintptr_t value)
{
	*(volatile uintptr_t *)opaque((uintptr_t)to) = value;
}

static TRACED void overwrite_return_address(uintptr_t value)
{
	TRUTH;

	write_wildly((uintptr_t *)__builtin_frame_address(0) + 1, value);
	panic_expectation.frames = 2;
	crash_by_store();
}

SCENARIO(wiped_return_address)
{
	TRUTH;

	panic_expectation.end = "zero return address";
	overwrite_return_address(0);
}

SCENARIO(smashed_return_address)
{
	TRUTH;

	panic_expectation.end = "outside all code at 41414141";
	overwrite_return_address(UINTPTR_MAX / 0xff * 0x41);
}

/* The page fault cannot push its frame, and nor could a walk read this stack. */
SCENARIO(wild_stack_pointer)
{
	TRUTH;

	expect_text("double fault");
	panic_expectation.frames = 1;
	panic_expectation.end = "";
	expect_no_text("end: complete");
	__asm__ __volatile__("mov %0, " SP_NAME "; mov %0, " BP_NAME "; push %0"
			     :
			     : "a"(BOARD_WILD_CODE)
			     : "memory");
}

SCENARIO(division_by_zero)
{
	TRUTH;

	expect_text("PANIC: divide error");
	opaque(opaque(7) / opaque(0));
}

SCENARIO(bad_selector)
{
	TRUTH;

	expect_text("general protection fault, selector 0x1230");
	__asm__ __volatile__("mov %0, %%ds" : : "r"(0x1230) : "memory");
}

SCENARIO(missing_gate)
{
	TRUTH;

	expect_text("general protection fault, IDT entry");
	__asm__ __volatile__("int $99" ::: "memory");
}

SCENARIO(write_to_read_only_page)
{
	TRUTH;
	static volatile char page[PAGE_SIZE] __attribute__((__aligned__(PAGE_SIZE)));

	expect_text(", not permitted");
	pc_set_page_flags((const void *)page, PAGE_PRESENT);
	page[0] = 1;
}

/* gdb-check steps through the interrupt, and compares each backtrace with this one. */
static volatile uintptr_t interrupted_pc;

static TRACED void note_trap(struct unspool_trap_frame *frame)
{
	interrupted_pc = frame->hardware.IP;
}

SCENARIO_BY_NAME(stub_for_a_debugger)
{
	TRUTH;
	const struct truth *truth = current_truth[0];

	pc_handlers[VECTOR_SOFTWARE] = note_trap;
	__asm__ __volatile__("int %0" : : "i"(VECTOR_SOFTWARE) : "memory");
	say("@trace 0 0 0 in:stub %x %x %x | complete\n", interrupted_pc,
	    truth->entry[1].return_address, truth->entry[0].return_address);
}
