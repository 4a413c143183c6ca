// SPDX-License-Identifier: MIT
/* A trap's cause in words: Intel SDM volume 3, "Exception and Interrupt Reference". */
#include <unspool/trap.h>

#include "../../core/base/arch.h"
#include "../../core/report/text.h"

#define VECTOR_INVALID_TSS	  10
#define VECTOR_GENERAL_PROTECTION 13
#define EXCEPTION_VECTORS	  32

/* The error code of a page fault. */
#define PAGE_PRESENT	  0x01
#define PAGE_WRITE	  0x02
#define PAGE_USER	  0x04
#define PAGE_RESERVED_BIT 0x08
#define PAGE_FETCH	  0x10
#define PAGE_KEY	  0x20
#define PAGE_SHADOW_STACK 0x40

/* The error code of vectors 10 to 13. */
#define SELECTOR_EXTERNAL    0x01
#define SELECTOR_IN_IDT	     0x02
#define SELECTOR_INDEX_SHIFT 3

/* In order of vector. Reserved ones are empty. */
/* NOLINTNEXTLINE(bugprone-string-literal-with-embedded-nul) */
static const char exception_names[] = "divide error\0"
				      "debug trap\0"
				      "non-maskable interrupt\0"
				      "breakpoint\0"
				      "overflow\0"
				      "bound range exceeded\0"
				      "invalid opcode\0"
				      "FPU not available\0"
				      "double fault\0"
				      "\0"
				      "invalid TSS\0"
				      "segment not present\0"
				      "stack fault\0"
				      "general protection fault\0"
				      "page fault\0"
				      "\0"
				      "x87 error\0"
				      "alignment check\0"
				      "machine check\0"
				      "SIMD error\0"
				      "virtualization exception\0"
				      "control protection fault\0"
				      "\0\0\0\0\0\0"
				      "hypervisor injection\0"
				      "VMM communication\0"
				      "security exception\0";

static void put_vector(const struct unspool_writer *writer, unspool_addr vector)
{
	const char *name =
		vector < EXCEPTION_VECTORS ? nth_string(exception_names, (unsigned)vector) : "";

	unspool_put(writer, name);
	if (!*name) {
		put_decimal(writer, vector < EXCEPTION_VECTORS ? "exception " : "interrupt ",
			    vector);
	}
}

static void put_page_fault(const struct unspool_writer *writer, const struct unspool_cause *cause)
{
	unspool_addr error = cause->detail;

	put_address(writer,
		    error & PAGE_FETCH	 ? ", fetch from 0x"
		    : error & PAGE_WRITE ? ", write to 0x"
					 : ", read from 0x",
		    cause->address);
	if (error & PAGE_USER)
		unspool_put(writer, " in user mode");
	if (error & PAGE_RESERVED_BIT)
		unspool_put(writer, ", reserved bit in a page table");
	else if (error & PAGE_KEY)
		unspool_put(writer, ", denied by a protection key");
	else if (error & PAGE_SHADOW_STACK)
		unspool_put(writer, ", on the shadow stack");
	else if (error & PAGE_PRESENT)
		unspool_put(writer, ", not permitted");
}

static void put_error_code(const struct unspool_writer *writer, const struct unspool_cause *cause)
{
	unspool_addr error = cause->detail;

	if (cause->code < VECTOR_INVALID_TSS || cause->code > VECTOR_GENERAL_PROTECTION) {
		put_number(writer, ", error code 0x", error, 1);
	} else if (error & SELECTOR_IN_IDT) {
		put_decimal(writer, ", IDT entry ", error >> SELECTOR_INDEX_SHIFT);
	} else {
		put_number(writer, ", selector 0x", error & ~(unspool_addr)SELECTOR_EXTERNAL, 1);
	}
}

UNSPOOL_API void unspool_print_cause(const struct unspool_writer *writer,
				     const struct unspool_cause *cause)
{
	put_vector(writer, cause->code);
	if (cause->code == UNSPOOL_VECTOR_PAGE_FAULT) {
		put_page_fault(writer, cause);
	} else if (cause->code == UNSPOOL_VECTOR_DOUBLE_FAULT && cause->address) {
		/* CR2 may be older than this fault, but after an overflow it is in the guard page.
		 */
		put_address(writer, ", last page fault at 0x", cause->address);
	} else if (cause->detail) {
		put_error_code(writer, cause);
	}
}

INTERNAL unspool_addr arch_overflow_reach(const struct unspool_cause *cause,
					  const struct unspool_regs *regs)
{
	if (cause->code == UNSPOOL_VECTOR_DOUBLE_FAULT ||
	    (cause->code == UNSPOOL_VECTOR_PAGE_FAULT &&
	     !(cause->detail & (PAGE_FETCH | PAGE_USER))))
		return reach_if_on_stack(cause->address, regs);
	return 0;
}
