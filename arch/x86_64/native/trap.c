// SPDX-License-Identifier: MIT
/* Where the frames of <unspool/trap.h> keep each register. ../../x86/native/trap.c follows this. */
#include <unspool/trap.h>

#include "../../x86/native/slots.h"

/* clang-format off */
static const struct unspool_slot trap_slots[] = {
	TRAP_SLOT(RAX, rax), TRAP_SLOT(RDX, rdx), TRAP_SLOT(RCX, rcx), TRAP_SLOT(RBX, rbx),
	TRAP_SLOT(RSI, rsi), TRAP_SLOT(RDI, rdi), TRAP_SLOT(RBP, rbp), TRAP_SLOT(R8, r8),
	TRAP_SLOT(R9, r9),   TRAP_SLOT(R10, r10), TRAP_SLOT(R11, r11), TRAP_SLOT(R12, r12),
	TRAP_SLOT(R13, r13), TRAP_SLOT(R14, r14), TRAP_SLOT(R15, r15),
};

static const struct unspool_slot switch_slots[] = {
	SWITCH_SLOT(RBX, rbx), SWITCH_SLOT(RBP, rbp), SWITCH_SLOT(R12, r12), SWITCH_SLOT(R13, r13),
	SWITCH_SLOT(R14, r14), SWITCH_SLOT(R15, r15), SWITCH_SLOT(RIP, rip),
};
/* clang-format on */

UNSPOOL_API void unspool_regs_from_hardware(struct unspool_regs *regs,
					    const struct unspool_hardware_frame *frame)
{
	unspool_regs_clear(regs);
	unspool_regs_set_pc(regs, frame->rip, true);
	unspool_regs_set(regs, UNSPOOL_REG_RSP, frame->rsp);
	unspool_regs_set(regs, UNSPOOL_REG_CS, (uint16_t)frame->cs);
}
