// SPDX-License-Identifier: MIT
/* The descriptor tables. */
#include "board.h"

static struct gate {
	uint16_t low, selector;
	uint8_t stack, type;
	uint16_t middle;
	uint64_t high;
} idt[VECTOR_COUNT];

static struct __attribute__((__packed__)) tss {
	uint32_t reserved;
	uint64_t rsp[3];
	uint64_t ist[8]; /* from 1 */
	uint32_t rest[3];
} tss[PC_CPUS];

static uint64_t gdt[SELECTOR_TSS / 8 + 2 * PC_CPUS] = {
	[SELECTOR_CODE / 8] = 0x00209b0000000000,
	[SELECTOR_DATA / 8] = 0x0000930000000000,
	[SELECTOR_USER_CODE / 8] = 0x0020fb0000000000,
	[SELECTOR_USER_DATA / 8] = 0x0000f30000000000,
};

void pc_set_gate(unsigned vector, uintptr_t entry)
{
	idt[vector].low = (uint16_t)entry;
	idt[vector].middle = (uint16_t)(entry >> 16);
	idt[vector].high = entry >> 32;
	idt[vector].selector = SELECTOR_CODE;
	idt[vector].type = GATE_INTERRUPT;
}

void pc_open_gate_to_users(unsigned vector)
{
	idt[vector].type |= GATE_USER;
}

uintptr_t pc_gate(unsigned vector)
{
	return idt[vector].high << 32 | (uintptr_t)idt[vector].middle << 16 | idt[vector].low;
}

static void init_idt(void)
{
	idt[VECTOR_NMI].stack = STACK_NMI;
	idt[VECTOR_DEBUG].stack = STACK_DEBUG;
	idt[UNSPOOL_VECTOR_DOUBLE_FAULT].stack = STACK_DOUBLE_FAULT;
}

void pc_load_tables(unsigned cpu)
{
	const struct table_pointer gdt_pointer = { sizeof(gdt) - 1, gdt };
	const struct table_pointer idt_pointer = { sizeof(idt) - 1, idt };
	uint16_t selector = (uint16_t)(SELECTOR_TSS + 16 * cpu);
	uintptr_t base = (uintptr_t)&tss[cpu];

	if (!cpu)
		init_idt();
	tss[cpu].rsp[0] = pc_stack_top(cpu, STACK_IRQ);
	for (unsigned stack = STACK_NMI; stack < STACKS_PER_CPU; stack++)
		tss[cpu].ist[stack] = pc_stack_top(cpu, stack);
	gdt[selector / 8] = (sizeof(struct tss) - 1) | (base & 0xffffff) << 16 |
			    (uint64_t)TSS_AVAILABLE << 40 | (base >> 24 & 0xff) << 56;
	gdt[selector / 8 + 1] = base >> 32;

	__asm__ __volatile__("lgdt %0; lidt %1; ltr %2; mov %3, %%ss"
			     :
			     : "m"(gdt_pointer), "m"(idt_pointer), "r"(selector), "r"(SELECTOR_DATA)
			     : "memory");
}

struct unspool_trap_frame *pc_deliver(struct unspool_trap_frame *frame, unsigned vector)
{
	struct unspool_hardware_frame *pushed = (void *)(frame->hardware.rsp & ~15UL);

	*--pushed = frame->hardware;
	frame->hardware.rsp = (uintptr_t)pushed - (vector == VECTOR_ALIGNMENT_CHECK ? 8 : 0);
	frame->hardware.rip = pc_gate(vector);
	return frame;
}
