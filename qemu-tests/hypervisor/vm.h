/* SPDX-License-Identifier: MIT */
/* A hypervisor with one guest. Each board's folder runs it. */
#ifndef VM_H
#define VM_H

#include <unspool/guest.h>

#include "kernel.h"

#define VM_PAGE	   0x1000UL
#define VM_PAGES   32 /* of guest RAM, from guest-physical 0 */
#define VM_ENTRIES 512
#define VM_ALIGNED __attribute__((__aligned__(VM_PAGE)))

extern uint64_t guest_ram[VM_PAGES][VM_ENTRIES];

/* The guest has four levels of page tables. These make an entry that leads to @physical. */
uint64_t vm_entry(uint64_t physical);
uint64_t vm_block_entry(uint64_t physical); /* 2 MiB, one level above the last */

struct vm_start {
	uint64_t pc, sp, argument, page_table;
};

/* Runs the guest until it touches memory that is not its RAM, then calls @on_exit. Records TRUTH.
 */
typedef void vm_exit_handler(const struct unspool_regs *regs, const struct unspool_paging *paging);
void vm_run(const struct vm_start *start, vm_exit_handler *on_exit);

/* machine.c */

#define GUEST_STACK_TOP 0xffffffff80100000

extern struct unspool_guest guest;
extern unsigned long guest_reads;

/* Loads the guest, with its pages in a scattered order, and runs it. */
void vm_boot(vm_exit_handler *on_exit);

/* The last-level page table, which maps the 2 MiB from GUEST_BASE, and the one above it. */
#define GUEST_PAGE_TABLE guest_ram[3]
#define GUEST_DIRECTORY	 guest_ram[2]

/* For the host's own use: where a guest-virtual address was put at boot. */
void *vm_pointer(uint64_t address);

uint64_t vm_random(void);

/* scenarios.c: prints the guest's trace, and expects the truth that the guest recorded. */
vm_exit_handler vm_trace_guest;

#endif
