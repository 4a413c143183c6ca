// SPDX-License-Identifier: MIT
/* A trap's cause in words: RISC-V privileged architecture, "Machine Cause Register". */
#include "../../core/base/arch.h"
#include "../../core/report/text.h"

#define CAUSE_INTERRUPT		  ((unspool_addr)1 << (WORD_BITS - 1))
#define CAUSE_CODE		  0xfff /* a CLIC keeps state of its own above it */
#define CAUSE_ILLEGAL_INSTRUCTION 2
#define CAUSE_STORE_ACCESS	  7
#define CAUSE_STORE_PAGE	  15

/* In order of code. One that ends in a space is followed by the address. */
static const char exception_names[] = "misaligned fetch from \0"
				      "access fault, fetch from \0"
				      "illegal instruction\0"
				      "breakpoint\0"
				      "misaligned read from \0"
				      "access fault, read from \0"
				      "misaligned write to \0"
				      "access fault, write to \0"
				      "ecall from user mode\0"
				      "ecall from supervisor mode\0"
				      "ecall from a guest\0"
				      "ecall from machine mode\0"
				      "page fault, fetch from \0"
				      "page fault, read from \0"
				      "\0"
				      "page fault, write to \0"
				      "double trap\0"
				      "\0"
				      "software check\0"
				      "hardware error\0"
				      "guest page fault, fetch from \0"
				      "guest page fault, read from \0"
				      "virtual instruction\0"
				      "guest page fault, write to ";

/* Each has four codes, one for each privilege mode. */
static const char interrupt_names[] = "software interrupt\0"
				      "timer interrupt\0"
				      "external interrupt";

/* Prints name @n of @list, and returns its last character, or 0 if there is no such name. */
static int put_nth(const struct unspool_writer *writer, const char *list, size_t size, unsigned n)
{
	const char *end = list + size;
	int last = 0;

	for (; n && list < end; list++)
		n -= !*list;
	if (list == end)
		return 0;
	unspool_put(writer, list);
	while (*list)
		last = (uint8_t)*list++;
	return last;
}

UNSPOOL_API void unspool_print_cause(const struct unspool_writer *writer,
				     const struct unspool_cause *cause)
{
	bool interrupt = cause->code & CAUSE_INTERRUPT;
	unsigned code = cause->code & CAUSE_CODE;
	int last = interrupt ? put_nth(writer, interrupt_names, sizeof(interrupt_names), code / 4)
			     : put_nth(writer, exception_names, sizeof(exception_names), code);

	if (!last) {
		put_decimal(writer, interrupt ? "interrupt " : "exception ", code);
	} else if (last == ' ') {
		put_address(writer, "0x", cause->address);
	} else if (!interrupt && code == CAUSE_ILLEGAL_INSTRUCTION && cause->address) {
		put_number(writer, " 0x", cause->address, 4);
	}
}

INTERNAL unspool_addr arch_overflow_reach(const struct unspool_cause *cause,
					  const struct unspool_regs *regs)
{
	unspool_addr code = cause->code & (CAUSE_INTERRUPT | CAUSE_CODE);

	if (code != CAUSE_STORE_ACCESS && code != CAUSE_STORE_PAGE)
		return 0;
	return reach_if_on_stack(cause->address, regs);
}
