// SPDX-License-Identifier: MIT
/*
 * Single-stepping by the machine timer. Under -icount, time counts instructions, so the timer can
 * be set to fire once the way back from its own handler and one more instruction have run.
 */
#include "board.h"

#define OPCODE(insn) ((insn) & 0x7f)
#define RD(insn)     ((insn) >> 7 & 0x1f)
#define RS1(insn)    ((insn) >> 15 & 0x1f)
#define OP_JAL	     0x6f
#define OP_JALR	     0x67
#define C_JAL	     0x2001
#define C_JAL_MASK   0xe003
#define C_JR	     0x8002
#define C_JALR	     0x9002
#define C_JR_MASK    0xf07f

/* Twice this is well inside the ten ticks that an instruction takes. */
#define SEARCH_TICKS 3

static step_observer *volatile current_observer, *volatile wanted_observer;
static volatile uint32_t delay;

/* Whoever observes, what follows the last store takes the same number of instructions. */
__attribute__((__used__)) void on_step(struct unspool_trap_frame *frame)
{
	current_observer(frame);
	CLINT_MTIMECMP[0] = delay;
	CLINT_MTIME = 0;
}

/* Waits a little longer each time, until the first instruction gets to run, and once more. */
static void calibrate(const struct unspool_trap_frame *frame)
{
	static uintptr_t first_pc;

	if (!delay)
		first_pc = frame->pc;
	delay += SEARCH_TICKS;
	if (frame->pc != first_pc)
		current_observer = wanted_observer;
}

static void stop_stepping(const struct unspool_trap_frame *frame)
{
	(void)frame;
	CLINT_MTIMECMP[1] = NEVER_HIGH;
}

void observe_steps(step_observer *observer)
{
	wanted_observer = observer;
	current_observer = observer ? calibrate : stop_stepping;
	if (!observer)
		return;
	delay = 0;
	CLINT_MTIMECMP[0] = 0;
	CLINT_MTIMECMP[1] = 0;
	__asm__ __volatile__(".rept 8; nop; .endr");
}

enum board_instruction board_decode(uintptr_t pc, unsigned *size)
{
	const uint16_t *half = (const uint16_t *)pc;
	uint32_t insn = half[0];

	*size = (insn & 3) == 3 ? 4 : 2;
	if (*size == 2) {
		if ((insn & C_JR_MASK) == C_JR && RD(insn) == UNSPOOL_REG_T0)
			return BOARD_RETURN;
		if (((insn & C_JR_MASK) == C_JALR && RD(insn)) ||
		    (__riscv_xlen == 32 && (insn & C_JAL_MASK) == C_JAL))
			return BOARD_CALL;
		return BOARD_OTHER;
	}
	insn |= (uint32_t)half[1] << 16;
	if (OPCODE(insn) != OP_JAL && OPCODE(insn) != OP_JALR)
		return BOARD_OTHER;
	if (RD(insn))
		return RD(insn) == UNSPOOL_REG_T0 ? BOARD_HELPER_CALL : BOARD_CALL;
	return OPCODE(insn) == OP_JALR && RS1(insn) == UNSPOOL_REG_T0 ? BOARD_RETURN : BOARD_OTHER;
}
