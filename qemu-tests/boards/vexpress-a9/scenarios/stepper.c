// SPDX-License-Identifier: MIT
/*
 * Single-stepping with the timer's FIQ. Under -icount an instruction takes many ticks, always the
 * same number, so the shortest delay that lets the interrupted code move at all runs one
 * instruction.
 */
#include "kernel.h"
#include "step.h"

#define POISONED_WORDS 16
#define POISON	       0xdeadbeef

static uint32_t delay = TICKS_PER_INSTRUCTION, last_pc;

/* The last two stops, since board_decode() is asked about the earlier. */
static bool was_thumb, is_thumb;

static uint32_t on_step(const struct unspool_trap_frame *frame)
{
	struct step_state state = { frame->pc, frame->sp, { 0 } };
	struct unspool_regs regs;

	if (frame->pc == last_pc)
		return delay += TICKS_PER_INSTRUCTION / 2;
	last_pc = frame->pc;
	was_thumb = is_thumb;
	is_thumb = frame->cpsr & UNSPOOL_CPSR_THUMB;

	/* What an interrupt on the same stack does to the slots of popped registers. */
	for (int n = 1; n <= POISONED_WORDS; n++)
		((volatile uint32_t *)frame->sp)[-n] = POISON;
	for (size_t i = 0; i < BOARD_SAVED_COUNT; i++)
		state.saved[i] = frame->r[4 + i];
	unspool_regs_from_trap(&regs, frame);
	step_check(&state, &regs);
	return delay;
}

void board_step_start(void)
{
	step_handler = on_step;
	start_timer(1, true);
	__asm__ __volatile__(".rept 8; nop; .endr" ::: "memory");
}

void board_step_stop(void)
{
	__asm__ __volatile__("cpsid f" ::: "memory");
	stop_timer();
	step_handler = NULL;
	__asm__ __volatile__("cpsie f" ::: "memory");
}

enum board_instruction board_decode(uintptr_t pc, unsigned *size)
{
	const uint16_t *half = (const uint16_t *)pc;
	bool calls;

	*size = 4;
	if (!was_thumb) {
		calls = (half[1] & 0x0f00) == 0x0b00 || half[1] >> 8 == 0xfa ||
			((half[1] & 0x0fff) == 0x012f && half[0] >> 4 == 0xff3);
	} else if ((half[0] & 0xff87) == 0x4780) {
		*size = 2;
		calls = true;
	} else {
		calls = (half[0] & 0xf800) == 0xf000 && (half[1] & 0xc000) == 0xc000;
	}
	return calls ? BOARD_CALL : BOARD_OTHER;
}
