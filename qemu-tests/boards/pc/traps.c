// SPDX-License-Identifier: MIT
/* Descriptor tables, interrupts and the local APIC. */
#include "truth.h"

#define GATE_INTERRUPT 0x8e
#define GATE_USER      0x60
#define TSS_AVAILABLE  0x89

#define APIC(offset)	   (*(volatile uint32_t *)(0xfee00000UL + (offset)))
#define APIC_SPURIOUS	   APIC(0x0f0)
#define APIC_COMMAND	   APIC(0x300)
#define APIC_DESTINATION   APIC(0x310)
#define APIC_TIMER_VECTOR  APIC(0x320)
#define APIC_LEGACY_VECTOR APIC(0x350)
#define APIC_TIMER_COUNT   APIC(0x380)
#define APIC_ENABLE	   0x1ff
#define APIC_MASKED	   0x10000
#define IPI_NMI		   0x4400
#define IPI_INIT	   0x4500
#define IPI_START	   0x4600

#define TIMER_TICKS	   1000
#define TRAMPOLINE_ADDRESS 0x8000

struct __attribute__((__packed__)) table_pointer {
	uint16_t limit;
	const void *base;
};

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

trap_handler *volatile pc_handlers[VECTOR_COUNT];
void (*volatile pc_cpu_entries[PC_CPUS])(void) = { kernel_main };
static void (*volatile plain_handlers[VECTOR_COUNT])(void);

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
	extern const char vector_0[];

	for (unsigned vector = 0; vector < VECTOR_COUNT; vector++) {
		pc_set_gate(vector, (uintptr_t)vector_0 + vector * STUB_SIZE);
		pc_handlers[vector] = (trap_handler *)unspool_panic_trap;
	}
	idt[VECTOR_NMI].stack = STACK_NMI;
	idt[VECTOR_DEBUG].stack = STACK_DEBUG;
	idt[UNSPOOL_VECTOR_DOUBLE_FAULT].stack = STACK_DOUBLE_FAULT;
}

void pc_init_cpu(unsigned cpu)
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
	APIC_SPURIOUS = APIC_ENABLE;
	APIC_LEGACY_VECTOR = APIC_MASKED;
}

static TRACED void dispatch(struct unspool_trap_frame *frame)
{
	TRUTH_TRAP(frame->hardware.rip);

	plain_handlers[frame->vector]();
}

void pc_handle(unsigned vector, void (*handler)(void))
{
	plain_handlers[vector] = handler;
	pc_handlers[vector] = dispatch;
}

TRACED void board_interrupt(void (*handler)(void))
{
	TRUTH;

	pc_handle(VECTOR_SOFTWARE, handler);
	__asm__ __volatile__("int %0" : : "i"(VECTOR_SOFTWARE) : "memory");
}

void pc_arm_timer(void (*handler)(void))
{
	pc_handle(VECTOR_TIMER, handler);
	APIC_TIMER_VECTOR = VECTOR_TIMER;
	APIC_TIMER_COUNT = TIMER_TICKS;
}

static void send(unsigned cpu, uint32_t command)
{
	APIC_DESTINATION = cpu << 24;
	APIC_COMMAND = command;
}

void pc_send_nmi(unsigned cpu)
{
	send(cpu, IPI_NMI);
}

TRACED void pc_nmi_self(void)
{
	TRUTH;

	APIC_DESTINATION = board_cpu() << 24;
	APIC_COMMAND = IPI_NMI;
	for (;;)
		__asm__ __volatile__("hlt");
}

static void stop_here(struct unspool_trap_frame *frame)
{
	struct unspool_regs regs;

	unspool_regs_from_trap(&regs, frame);
	unspool_stopped(&regs);
}

void board_stop_other_cpu(void)
{
	pc_handlers[VECTOR_NMI] = stop_here;
	pc_send_nmi(!board_cpu());
}

void board_start_second_cpu(void (*entry)(void))
{
	extern const char trampoline[], trampoline_end[];
	volatile char *to = (volatile char *)TRAMPOLINE_ADDRESS;

	for (const char *from = trampoline; from < trampoline_end; from++)
		*to++ = *from;
	pc_cpu_entries[1] = entry;
	send(1, IPI_INIT);
	send(1, IPI_START | TRAMPOLINE_ADDRESS / PAGE_SIZE);
}
