// SPDX-License-Identifier: MIT
/* Software step, taken to EL2. A hypervisor call turns it on. */
#include "board.h"

#define MDCR_TDE      (1 << 8)
#define MDSCR_SS      (1 << 0)
#define MDSCR_KDE     (1 << 13)
#define SPSR_NO_DEBUG (1 << 9)
#define SPSR_SS	      (1 << 21)

#define BL	 0x94000000
#define BL_MASK	 0xfc000000
#define BLR	 0xd63f0000
#define BLR_MASK 0xfffffc1f

static step_observer *volatile current_observer;

__attribute__((__used__)) void on_step(struct unspool_trap_frame *frame)
{
	step_observer *observer = current_observer;

	if (observer)
		observer(frame);
	SET_REGISTER("mdcr_el2", observer ? MDCR_TDE : 0);
	SET_REGISTER("mdscr_el1", observer ? MDSCR_SS | MDSCR_KDE : 0);
	frame->spsr |= SPSR_SS;
	if (BOARD_LEVEL == 2)
		frame->spsr &= ~(uintptr_t)SPSR_NO_DEBUG;
}

void observe_steps(step_observer *observer)
{
	current_observer = observer;
	if (observer)
		__asm__ __volatile__("hvc #0" : : : "memory");
}

enum board_instruction board_decode(uintptr_t pc, unsigned *size)
{
	uint32_t insn = *(const uint32_t *)pc;

	*size = sizeof(insn);
	return (insn & BL_MASK) == BL || (insn & BLR_MASK) == BLR ? BOARD_CALL : BOARD_OTHER;
}
