// SPDX-License-Identifier: MIT
/* A handler that was built but lost to another of its name shows only in the live vector table. */
#include "native.h"

/* A handler of the user's own is up to them. */
#define HAS_OWN_HANDLER (!HAS_FAULT_ENTRY && CALLS(read_cause))

/* UNSPOOL_FAULT_HANDLER(): "ldr r0, [pc, #0]; bx r0", then the address. */
#define HANDLER_CODE 0x47004800U

#define SHCSR_MEMFAULTENA (1U << 16) /* the next three faults have the next three bits */

static bool leads_to_entry(uint32_t vector)
{
#if HAS_FAULT_ENTRY
	uint32_t entry = (uint32_t)(uintptr_t)unspool_fault_entry;
	const uint32_t *code = (const uint32_t *)(vector & ~THUMB_BIT);

	return vector == entry ||
	       ((vector & 3) == THUMB_BIT && code[0] == HANDLER_CODE && code[1] == entry);
#else
	(void)vector;
	return false;
#endif
}

/* TT shows an address as secure only to secure code, and with no TrustZone BFHFNMINS reads as set.
 */
static bool loses_hard_faults(void)
{
#if __ARM_ARCH >= 8 && !IS_SECURE_BUILD
	uint32_t attributes;

	__asm__("tt %0, %1" : "=r"(attributes) : "r"(loses_hard_faults));
	return !(attributes & TT_SECURE) && !(SCB_AIRCR & AIRCR_BFHFNMINS);
#else
	return false;
#endif
}

static bool is_enabled(unsigned number)
{
	if (number == EXCEPTION_HARD_FAULT)
		return true;
	return HAS_FAULT_STATUS &&
	       (SCB_SHCSR & SHCSR_MEMFAULTENA << (number - EXCEPTION_MEM_MANAGE));
}

UNSPOOL_API bool unspool_check_machine(const struct unspool_writer *writer)
{
	struct unspool_cause fault;
	bool good = true;

	/* Unprivileged code cannot find the table. */
	if (!is_privileged())
		return true;
	if (loses_hard_faults()) {
		unspool_put(writer,
			    "unspool: this non-secure image's HardFault goes to the secure side: "
			    "set AIRCR.BFHFNMINS there\n");
		good = false;
	}
	if (HAS_OWN_HANDLER)
		return good;

	fault.detail = fault.address = fault.extra = 0;
	for (fault.code = EXCEPTION_HARD_FAULT; fault.code <= LAST_NAMED_EXCEPTION; fault.code++) {
		if (!is_enabled(fault.code) ||
		    leads_to_entry(*(const uint32_t *)(SCB_VTOR + 4 * fault.code)))
			continue;
		unspool_put(writer, "unspool: the vector for ");
		unspool_print_cause(writer, &fault);
		unspool_put(writer,
			    " does not lead to unspool_fault_entry: remove the other handler, "
			    "and set UNSPOOL_CMSIS\n");
		good = false;
	}
	return good;
}
