// SPDX-License-Identifier: MIT
/* Where the frames of <unspool/trap.h> keep each register. ../../x86/native/trap.c follows this. */
#include <unspool/trap.h>

#include "../../x86/native/slots.h"
#include "../status.h"

/* clang-format off */
static const struct unspool_slot trap_slots[] = {
	TRAP_SLOT(EAX, eax), TRAP_SLOT(ECX, ecx), TRAP_SLOT(EDX, edx), TRAP_SLOT(EBX, ebx),
	TRAP_SLOT(EBP, ebp), TRAP_SLOT(ESI, esi), TRAP_SLOT(EDI, edi),
};

static const struct unspool_slot switch_slots[] = {
	SWITCH_SLOT(EBX, ebx), SWITCH_SLOT(EBP, ebp), SWITCH_SLOT(ESI, esi), SWITCH_SLOT(EDI, edi),
	SWITCH_SLOT(EIP, eip),
};
/* clang-format on */

UNSPOOL_API void unspool_regs_from_hardware(struct unspool_regs *regs,
					    const struct unspool_hardware_frame *frame)
{
	unspool_addr status = status_of(frame->cs, frame->eflags);

	unspool_regs_clear(regs);
	unspool_regs_set_pc(regs, frame->eip, true);
	unspool_regs_set(regs, UNSPOOL_REG_ESP,
			 status & UNSPOOL_ARCH_STATUS_BITS ? frame->esp
							   : (unspool_addr)&frame->esp);
	unspool_regs_set(regs, UNSPOOL_REG_CS, status);
}

UNSPOOL_API void unspool_regs_from_tss(struct unspool_regs *regs, const struct unspool_tss *tss)
{
	/* From eax on, the registers are in the order of their DWARF numbers. */
	const char *general = (const char *)tss + offsetof(struct unspool_tss, eax);

	unspool_regs_clear(regs);
	unspool_regs_set_pc(regs, tss->eip, true);
	unspool_regs_set(regs, UNSPOOL_REG_CS, status_of(tss->cs, tss->eflags));
	for (unsigned n = 0; n < UNSPOOL_GENERAL_REGS; n++)
		unspool_regs_set(regs, n, ((const uint32_t *)general)[n]);
}
