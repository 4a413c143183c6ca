// SPDX-License-Identifier: MIT
/* A guest at EL1 under stage 2 translation, with 4 KiB pages. */
#include "vm.h"

#define HCR_STAGE_2 1
#define VTCR	    (1UL << 31 | 34)			 /* 30 bits, from level 2 */
#define TCR	    (2UL << 30 | 16 << 16 | 1 << 7 | 16) /* 48 bits, in the upper half only */
#define SCTLR_MMU   1
#define SPSR_EL1    0x3c5 /* with its own SP, and interrupts masked */

#define ENTRY	      0x407 /* a table or a page: normal memory, accessed */
#define BLOCK_ENTRY   0x405
#define STAGE_2_TABLE 0x003
#define STAGE_2_PAGE  0x4ff

#define VECTOR_FROM_GUEST      8
#define CLASS_GUEST_DATA_ABORT 0x24

#define GET_REGISTER(name, value) __asm__ __volatile__("mrs %0, " name : "=r"(value))

static VM_ALIGNED uint64_t stage_2[2][VM_ENTRIES];

/* enter.S: leaves the guest's x0 to x30 in @frame. */
void el2_enter(uint64_t argument, struct unspool_trap_frame *frame);

uint64_t vm_entry(uint64_t physical)
{
	return physical | ENTRY;
}

uint64_t vm_block_entry(uint64_t physical)
{
	return physical | BLOCK_ENTRY;
}

static void prepare(const struct vm_start *start)
{
	uint64_t hcr;

	stage_2[0][0] = (uintptr_t)stage_2[1] | STAGE_2_TABLE;
	for (unsigned page = 0; page < VM_PAGES; page++)
		stage_2[1][page] = (uintptr_t)guest_ram[page] | STAGE_2_PAGE;
	SET_REGISTER("vtcr_el2", VTCR);
	SET_REGISTER("vttbr_el2", stage_2);
	GET_REGISTER("hcr_el2", hcr);
	SET_REGISTER("hcr_el2", hcr | HCR_STAGE_2);

	SET_REGISTER("tcr_el1", TCR);
	SET_REGISTER("ttbr1_el1", start->page_table);
	SET_REGISTER("sctlr_el1", SCTLR_MMU);
	SET_REGISTER("sp_el1", start->sp);
	SET_REGISTER("spsr_el2", SPSR_EL1);
	SET_REGISTER("elr_el2", start->pc);
	__asm__ __volatile__("dsb sy; tlbi vmalls12e1; ic iallu; dsb sy; isb" ::: "memory");
}

TRACED void vm_run(const struct vm_start *start, vm_exit_handler *on_exit)
{
	TRUTH;
	struct unspool_trap_frame frame = { .vector = VECTOR_FROM_GUEST };
	struct unspool_paging paging;
	struct unspool_regs regs;

	prepare(start);
	el2_enter(start->argument, &frame);
	GET_REGISTER("esr_el2", frame.esr);
	CHECK(ESR_CLASS(frame.esr) == CLASS_GUEST_DATA_ABORT);

	GET_REGISTER("elr_el2", frame.pc);
	GET_REGISTER("spsr_el2", frame.spsr);
	GET_REGISTER("sp_el1", frame.sp);
	unspool_regs_from_trap(&regs, &frame);
	GET_REGISTER("sctlr_el1", paging.sctlr);
	GET_REGISTER("tcr_el1", paging.tcr);
	GET_REGISTER("ttbr0_el1", paging.ttbr0);
	GET_REGISTER("ttbr1_el1", paging.ttbr1);
	on_exit(&regs, &paging);
}
