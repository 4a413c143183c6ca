// SPDX-License-Identifier: MIT
/*
 * Single-stepping with SysTick. Under -icount an instruction takes many ticks, always the same
 * number, so the shortest delay that lets the interrupted code move at all runs one instruction.
 */
#include "cpu.h"
#include "kernel.h"
#include "step.h"

#define FIRST_DELAY	   8
#define STOPS_BETWEEN_IRQS 211
#define SLED		   32

#define BASIC_FRAME_SIZE    0x20
#define EXTENDED_FRAME_SIZE 0x68

static uint32_t delay = FIRST_DELAY, last_pc, stops;

static TRACED void count_interrupt(void)
{
	static volatile unsigned count;

	count += (unsigned)opaque(1);
}

static void read_state(const struct unspool_exception *exception,
		       const struct hardware_frame *frame, struct step_state *state)
{
	state->pc = frame->pc;
	state->sp =
		(uintptr_t)frame + (frame->xpsr & XPSR_PADDED ? 4 : 0) +
		(exception->exc_return & EXC_RETURN_FTYPE ? BASIC_FRAME_SIZE : EXTENDED_FRAME_SIZE);
	for (size_t i = 0; i < BOARD_SAVED_COUNT; i++)
		state->saved[i] = exception->r4_r11[i];
}

static uint32_t on_step(const struct unspool_exception *exception)
{
	const struct hardware_frame *frame =
		find_frame(exception->exc_return, exception->msp, exception->psp);
	struct unspool_regs regs;
	struct step_state state;
	uintptr_t checked = step_count;

	ICSR = ICSR_PENDSTCLR;
	if (frame->pc == last_pc)
		return ++delay;
	last_pc = frame->pc;
	stops++;

	read_state(exception, frame, &state);
	CHECK(unspool_regs_from_exception(&regs, NULL, exception));
	step_check(&state, &regs);

	/* An interrupt that is pending now is taken before the instruction, and is stepped too. */
	if (step_count != checked && step_count % STOPS_BETWEEN_IRQS == 0 &&
	    (exception->exc_return & EXC_RETURN_MODE)) {
		step_trap();
		pend_interrupt(count_interrupt);
	}
	return delay;
}

static TRACED void run_sled(void)
{
	__asm__ __volatile__(".rept %c0\n\tnop\n\t.endr" : : "i"(SLED) : "memory");
}

void board_step_start(void)
{
	stops = 0;
	step_handler = on_step;
	SYST_RVR = delay;
	SYST_CVR = 0;
	SYST_CSR = SYST_RUN;
	run_sled();
	CHECK(stops > SLED);
}

void board_step_stop(void)
{
	__asm__ __volatile__("cpsid i" ::: "memory");
	SYST_CSR = 0;
	ICSR = ICSR_PENDSTCLR;
	step_handler = NULL;
	__asm__ __volatile__("cpsie i" ::: "memory");
}

/* For a switch, gcc calls one of these, which returns to the case and not to the call. */
#define CASE_HELPERS(F) F(uqi) F(sqi) F(uhi) F(shi) F(si)
#define DECLARE(kind)	extern const char __gnu_thumb1_case_##kind[] __attribute__((__weak__));
#define MATCH(kind)	|| target == board_code_address((uintptr_t)__gnu_thumb1_case_##kind)
CASE_HELPERS(DECLARE)

static uintptr_t bl_target(uintptr_t pc, const uint16_t *code)
{
	/* The images are small, so the high bits of the offset are all copies of the sign. */
	uint32_t offset = (uint32_t)code[0] << 21 | (uint32_t)(code[1] & 0x7ff) << 10;

	return pc + 4 + (uintptr_t)((int32_t)offset >> 9);
}

enum board_instruction board_decode(uintptr_t pc, unsigned *size)
{
	const uint16_t *code = (const uint16_t *)pc;
	uintptr_t target;

	*size = 2;
	if (code[0] == 0x4770 || code[0] == 0x46f7) /* bx lr; mov pc, lr */
		return BOARD_RETURN;
	if ((code[0] & 0xff87) == 0x4780) /* blx */
		return BOARD_CALL;
	if ((code[0] & 0xf800) != 0xf000 || (code[1] & 0xd000) != 0xd000) /* bl */
		return BOARD_OTHER;
	*size = 4;
	target = bl_target(pc, code);
	return false CASE_HELPERS(MATCH) ? BOARD_HELPER_CALL : BOARD_CALL;
}
