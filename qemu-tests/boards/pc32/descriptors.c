// SPDX-License-Identifier: MIT
/* The descriptor tables. Each CPU has a second TSS, which a double fault's task gate leads to. */
#include "board.h"

#define GATE_TASK   0x85
#define EFLAGS_NONE 2

/* The task gate names a TSS, so each CPU needs a table of its own. */
static struct gate {
	uint16_t low, selector;
	uint8_t unused, type;
	uint16_t high;
} idt[PC_CPUS][VECTOR_COUNT];

static struct unspool_tss running[PC_CPUS], on_double_fault[PC_CPUS];

uint64_t pc_gdt[SELECTOR_TSS / 8 + 2 * PC_CPUS] = {
	[SELECTOR_CODE / 8] = 0x00cf9b000000ffff,
	[SELECTOR_DATA / 8] = 0x00cf93000000ffff,
	[SELECTOR_USER_CODE / 8] = 0x00cffb000000ffff,
	[SELECTOR_USER_DATA / 8] = 0x00cff3000000ffff,
};

/* What debug_entry returns through. */
struct unspool_trap_frame *pc_resumed_frame;

void pc_set_gate(unsigned vector, uintptr_t entry)
{
	for (unsigned cpu = 0; cpu < PC_CPUS; cpu++)
		idt[cpu][vector] = (struct gate){ (uint16_t)entry, SELECTOR_CODE, 0, GATE_INTERRUPT,
						  (uint16_t)(entry >> 16) };
}

void pc_open_gate_to_users(unsigned vector)
{
	idt[0][vector].type |= GATE_USER;
}

uintptr_t pc_gate(unsigned vector)
{
	return (uintptr_t)idt[0][vector].high << 16 | idt[0][vector].low;
}

static void describe(uint16_t selector, const struct unspool_tss *tss)
{
	uint64_t base = (uintptr_t)tss;

	pc_gdt[selector / 8] = (sizeof(*tss) - 1) | (base & 0xffffff) << 16 |
			       (uint64_t)TSS_AVAILABLE << 40 | base >> 24 << 56;
}

void pc_load_tables(unsigned cpu)
{
	const struct table_pointer idt_pointer = { sizeof(idt[cpu]) - 1, idt[cpu] };
	uint16_t selector = (uint16_t)(SELECTOR_TSS + 16 * cpu), second = selector + 8;
	struct unspool_tss *handler = &on_double_fault[cpu];

	running[cpu].esp0 = pc_stack_top(cpu, STACK_IRQ);
	running[cpu].ss0 = SELECTOR_DATA;
	describe(selector, &running[cpu]);

	handler->eip = (uintptr_t)unspool_panic_double_fault;
	handler->esp = pc_stack_top(cpu, STACK_DOUBLE_FAULT);
	handler->eflags = EFLAGS_NONE;
	handler->cs = SELECTOR_CODE;
	handler->ss = handler->ds = handler->es = SELECTOR_DATA;
	__asm__("mov %%cr3, %0" : "=r"(handler->cr3));
	describe(second, handler);
	idt[cpu][UNSPOOL_VECTOR_DOUBLE_FAULT] =
		(struct gate){ .selector = second, .type = GATE_TASK };

	__asm__ __volatile__("lidt %0; ltr %1" : : "m"(idt_pointer), "r"(selector) : "memory");
}

/* The debug trap has pushed what any other would, so its hardware frame stays where it is. */
struct unspool_trap_frame *pc_deliver(struct unspool_trap_frame *frame, unsigned vector)
{
	uintptr_t distance = UNSPOOL_HARDWARE_SIZE + (vector == VECTOR_ALIGNMENT_CHECK ? 4 : 0);
	volatile uint32_t *from = (uint32_t *)frame, *to = from - distance / 4;

	for (size_t n = 0; n < PC_LAYOUT_SIZE(struct unspool_trap_frame) / 4; n++)
		to[n] = from[n];
	pc_resumed_frame = (struct unspool_trap_frame *)((char *)frame - distance);
	pc_resumed_frame->hardware.eip = pc_gate(vector);
	return pc_resumed_frame;
}
