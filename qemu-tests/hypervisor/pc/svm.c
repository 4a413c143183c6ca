// SPDX-License-Identifier: MIT
/* AMD SVM with nested paging: AMD64 Architecture Programmer's Manual volume 2, 15 and B. */
#include "vm.h"

#define MSR_EFER	  0xc0000080
#define MSR_HOST_SAVE	  0xc0010117
#define EFER_SVM	  0x1000
#define EFER_LONG_MODE	  0x500
#define CR0_PAGING	  0x80000001
#define CR4_PAE		  0x20
#define CR4_FIVE_LEVELS	  0x1000
#define FLAGS_RESERVED	  0x2
#define INTERCEPT_VMRUN	  0x1
#define CODE_64		  0x29b
#define EXIT_NESTED_FAULT 0x400

#define OPEN (PAGE_PRESENT | PAGE_WRITABLE | PAGE_USER)

/* Offsets in the VMCB. The guest's state follows the controls. */
enum {
	VMCB_EXCEPTIONS = 0x008,
	VMCB_INSTRUCTIONS = 0x010,
	VMCB_ASID = 0x058,
	VMCB_EXIT_CODE = 0x070,
	VMCB_NESTED_PAGING = 0x090,
	VMCB_NESTED_CR3 = 0x0b0,
	VMCB_CS = 0x410,
	VMCB_EFER = 0x4d0,
	VMCB_CR4 = 0x548,
	VMCB_CR3 = 0x550,
	VMCB_CR0 = 0x558,
	VMCB_RFLAGS = 0x570,
	VMCB_RIP = 0x578,
	VMCB_RSP = 0x5d8,
	VMCB_RAX = 0x5f8,
};

#define VMCB(field) vmcb[VMCB_##field / 8]

static VM_ALIGNED volatile uint64_t vmcb[VM_ENTRIES], host_save[VM_ENTRIES];
static VM_ALIGNED uint64_t nested[4][VM_ENTRIES];

#define FIFTH_LEVEL_PAGE 6
static bool five_levels;

/* enter.S: leaves the guest's registers in @frame, but for those that the VMCB holds. */
void svm_enter(uint64_t argument, volatile void *vmcb, struct unspool_trap_frame *frame);

uint64_t vm_entry(uint64_t physical)
{
	return physical | PAGE_PRESENT | PAGE_WRITABLE;
}

uint64_t vm_block_entry(uint64_t physical)
{
	return vm_entry(physical) | PAGE_LARGE;
}

static void enable_svm(void)
{
	__asm__ __volatile__("rdmsr; or %0, %%eax; wrmsr"
			     :
			     : "i"(EFER_SVM), "c"(MSR_EFER)
			     : "rax", "rdx");
	__asm__ __volatile__("wrmsr" : : "c"(MSR_HOST_SAVE), "a"(host_save), "d"(0));

	for (unsigned level = 0; level < 3; level++)
		nested[level][0] = (uintptr_t)nested[level + 1] | OPEN;
	for (unsigned page = 0; page < VM_PAGES; page++)
		nested[3][page] = (uintptr_t)guest_ram[page] | OPEN;
}

static void prepare(const struct vm_start *start)
{
	VMCB(EXCEPTIONS) = UINT32_MAX;
	VMCB(INSTRUCTIONS) = INTERCEPT_VMRUN;
	VMCB(ASID) = 1;
	VMCB(NESTED_PAGING) = 1;
	VMCB(NESTED_CR3) = (uintptr_t)nested;

	VMCB(CS) = SELECTOR_CODE | CODE_64 << 16;
	VMCB(EFER) = EFER_SVM | EFER_LONG_MODE;
	VMCB(CR0) = CR0_PAGING;
	VMCB(CR3) = start->page_table;
	VMCB(CR4) = CR4_PAE;
	VMCB(RFLAGS) = FLAGS_RESERVED;
	VMCB(RIP) = start->pc;
	VMCB(RSP) = start->sp;

	if (five_levels) {
		guest_ram[FIFTH_LEVEL_PAGE][VM_ENTRIES - 1] = vm_entry(start->page_table);
		VMCB(CR3) = FIFTH_LEVEL_PAGE * VM_PAGE;
		VMCB(CR4) |= CR4_FIVE_LEVELS;
	}
}

TRACED void vm_run(const struct vm_start *start, vm_exit_handler *on_exit)
{
	TRUTH;
	struct unspool_trap_frame frame;
	struct unspool_paging paging;
	struct unspool_regs regs;

	enable_svm();
	prepare(start);
	svm_enter(start->argument, vmcb, &frame);
	CHECK(VMCB(EXIT_CODE) == EXIT_NESTED_FAULT);

	frame.rax = VMCB(RAX);
	frame.hardware.rip = VMCB(RIP);
	frame.hardware.rsp = VMCB(RSP);
	frame.hardware.cs = VMCB(CS);
	unspool_regs_from_trap(&regs, &frame);
	paging = (struct unspool_paging){ .cr0 = VMCB(CR0), .cr3 = VMCB(CR3), .cr4 = VMCB(CR4) };
	on_exit(&regs, &paging);
}

SCENARIO(guest_with_five_levels)
{
	TRUTH;

	five_levels = true;
	vm_boot(vm_trace_guest);
}
