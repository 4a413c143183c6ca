/* SPDX-License-Identifier: MIT */
/* What the files of the boards pc and pc32 share. Assembly may include it. */
#ifndef PC_H
#define PC_H

#include "width.h"

#define PC_CPUS	     2
#define LOAD_ADDRESS 0x100000 /* as in link.ld */
#define PAGE_SIZE    0x1000
#define STACK_SIZE   0x8000

#define SELECTOR_CODE	   0x08
#define SELECTOR_DATA	   0x10
#define SELECTOR_USER_CODE 0x1b
#define SELECTOR_USER_DATA 0x23
#define SELECTOR_TSS	   0x28 /* then 16 bytes more for each CPU */

#define PAGE_PRESENT  0x01
#define PAGE_WRITABLE 0x02
#define PAGE_USER     0x04
#define PAGE_LARGE    0x80

#define GATE_INTERRUPT 0x8e
#define GATE_USER      0x60
#define TSS_AVAILABLE  0x89

#define FLAG_TRAP 0x100

#define OPCODE_INT  0xcd
#define OPCODE_HALT 0xf4

#define VECTOR_DEBUG	       1
#define VECTOR_NMI	       2
#define VECTOR_ALIGNMENT_CHECK 17
#define VECTOR_TIMER	       32 /* this and the next run on the IRQ stack */
#define VECTOR_SOFTWARE	       33
#define VECTOR_SPARE	       34
#define VECTOR_COUNT	       35
#define STUB_SIZE	       16

#ifndef __ASSEMBLER__
#include <unspool/trap.h>

#define PAGE_ALIGNED __attribute__((__aligned__(PAGE_SIZE)))

/* stacks.c and memory.c */

enum pc_stack {
	STACK_IRQ, /* under the others, and the tasks' stacks are under it */
	STACK_BOOT,
	STACK_NMI,
	STACK_DOUBLE_FAULT,
	STACK_DEBUG,
	STACKS_PER_CPU
};

#define PC_STACK_COUNT (PC_CPUS * STACKS_PER_CPU + 1)
extern const struct unspool_stack pc_stacks[PC_STACK_COUNT];

static inline uintptr_t pc_stack_top(unsigned cpu, enum pc_stack stack)
{
	return pc_stacks[cpu * STACKS_PER_CPU + stack].range.end;
}

/* The multiple of 2 MiB to run above the link address. It runs before any pointer is relocated. */
uintptr_t pc_choose_bias(void);
uintptr_t pc_map_memory(void);
void pc_relocate(uintptr_t bias);
void pc_set_page_flags(const void *address, unsigned flags);

/* descriptors.c and interrupts.c */

struct __attribute__((__packed__)) table_pointer {
	uint16_t limit;
	const void *base;
};

typedef void trap_handler(struct unspool_trap_frame *frame);

/* What the stubs call. Each starts as unspool_panic_trap(). */
extern trap_handler *volatile pc_handlers[VECTOR_COUNT];

void pc_init_cpu(unsigned cpu);
void pc_load_tables(unsigned cpu);
void pc_set_gate(unsigned vector, uintptr_t entry);
void pc_open_gate_to_users(unsigned vector);
uintptr_t pc_gate(unsigned vector);

/* Has @vector run @handler, by way of a function that records its truth. */
void pc_handle(unsigned vector, void (*handler)(void));
void pc_arm_timer(void (*handler)(void));
void pc_send_nmi(unsigned cpu);
void pc_nmi_self(void); /* begins with TRUTH, and waits for ever */

/* Makes the code of @frame take a trap, and returns the frame that now resumes in its stub. */
struct unspool_trap_frame *pc_deliver(struct unspool_trap_frame *frame, unsigned vector);

/* entry.S */
UNSPOOL_ASM_ABI void pc_switch(uintptr_t *from_sp, uintptr_t to_sp);
void pc_task_start(void);
UNSPOOL_ASM_ABI void pc_set_trap_flag(uintptr_t flag);

/* What one width adds to the code that is stepped through. */
void pc_workload(void);
#endif

#endif
