// SPDX-License-Identifier: MIT
/* A handler that was built but lost to another of its name shows only in the live vector table. */
#include "native.h"

#ifdef UNSPOOL_TAILORED
#define HAS_OWN_HANDLER (!UNSPOOL_CALLS_unspool_fault_entry && UNSPOOL_CALLS_unspool_read_cause)
#else
/* Weak, so that checking for them does not link them in. */
#pragma weak unspool_fault_entry
#pragma weak unspool_read_cause
#define HAS_OWN_HANDLER (!unspool_fault_entry && unspool_read_cause)
#endif

/* UNSPOOL_FAULT_HANDLER(): "ldr r0, [pc, #0]; bx r0", then the address. */
#define HANDLER_CODE 0x47004800U

#define SHCSR_MEMFAULTENA (1U << 16) /* the next three faults have the next three bits */

static bool leads_to_entry(uint32_t vector)
{
	uint32_t entry = (uint32_t)(uintptr_t)unspool_fault_entry;
	const uint32_t *code = (const uint32_t *)(vector & ~THUMB_BIT);

	if (!entry || vector == entry)
		return entry != 0;
	return (vector & 3) == THUMB_BIT && code[0] == HANDLER_CODE && code[1] == entry;
}

static bool is_enabled(unsigned number)
{
	if (number == EXCEPTION_HARD_FAULT)
		return true;
	return HAS_FAULT_STATUS &&
	       (SCB_SHCSR & SHCSR_MEMFAULTENA << (number - EXCEPTION_MEM_MANAGE));
}

bool unspool_check_machine(const struct unspool_writer *writer)
{
	struct unspool_cause fault;
	bool good = true;

	/* Unprivileged code cannot find the table, and a handler of the user's own is up to them.
	 */
	if (!is_privileged() || HAS_OWN_HANDLER)
		return true;

	fault.detail = fault.address = fault.extra = 0;
	for (fault.code = EXCEPTION_HARD_FAULT; fault.code <= EXCEPTION_SECURE_FAULT;
	     fault.code++) {
		if (!is_enabled(fault.code) ||
		    leads_to_entry(*(const uint32_t *)(SCB_VTOR + 4 * fault.code)))
			continue;
		unspool_put(writer, "unspool: the vector for ");
		unspool_print_cause(writer, &fault);
		unspool_put(writer,
			    " does not lead to unspool_fault_entry: remove the other handler, "
			    "and link arch/cortex-m/cmsis/handlers.c as an object\n");
		good = false;
	}
	return good;
}
