// SPDX-License-Identifier: MIT
/* Interrupts and the local APIC. */
#include "truth.h"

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

trap_handler *volatile pc_handlers[VECTOR_COUNT];
void (*volatile pc_cpu_entries[PC_CPUS])(void) = { kernel_main };
static void (*volatile plain_handlers[VECTOR_COUNT])(void);

void pc_init_cpu(unsigned cpu)
{
	extern const char vector_0[];

	for (unsigned vector = 0; !cpu && vector < VECTOR_COUNT; vector++) {
		pc_set_gate(vector, (uintptr_t)vector_0 + vector * STUB_SIZE);
		pc_handlers[vector] = (trap_handler *)unspool_panic_trap;
	}
	pc_load_tables(cpu);
	APIC_SPURIOUS = APIC_ENABLE;
	APIC_LEGACY_VECTOR = APIC_MASKED;
}

static TRACED void dispatch(struct unspool_trap_frame *frame)
{
	TRUTH_TRAP(frame->hardware.IP);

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
