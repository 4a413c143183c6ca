// SPDX-License-Identifier: MIT
/*
 * Stepping by EFLAGS.TF. A real interrupt clears that flag, so to step through entry stubs the
 * debug handler delivers interrupts itself, pushing what the processor would have pushed.
 */
#include "kernel.h"
#include "step.h"

#define OPCODE_CALL	  0xe8
#define OPCODE_RETURN	  0xc3
#define OPCODE_RETURN_POP 0xc2
#define OPCODE_INDIRECT	  0xff /* a call if its ModRM has 2 in the reg field */
#define PREFIX_ADDRESS32  0x67 /* linkers pad a relaxed call with it */
#define PREFIX_REX	  0x40

#define RED_ZONE_WORDS	  16
#define POISON		  ((uintptr_t)0xdeadbeefdeadbeef)
#define INTERRUPT_SPACING 701 /* stops, at the most */
#define MAX_NESTING	  2

/* The size of a ModRM byte with its SIB and displacement. */
static unsigned operand_size(const uint8_t *modrm)
{
	unsigned mod = *modrm >> 6, rm = *modrm & 7, has_sib = mod != 3 && rm == 4;
	unsigned base = has_sib ? modrm[1] & 7 : rm;

	return 1 + has_sib + (mod == 1 ? 1 : mod == 2 || (mod == 0 && base == 5) ? 4 : 0);
}

/* i386 code reads the PC by a call: to a thunk that loads its return address, or to a pop. */
static enum board_instruction direct_call(const uint8_t *code)
{
	int32_t distance;
	uint32_t first;

	__builtin_memcpy(&distance, code + 1, sizeof(distance));
	__builtin_memcpy(&first, code + 5 + distance, sizeof(first));
	if (sizeof(uintptr_t) == 8)
		return BOARD_CALL;
	if (!distance)
		return BOARD_OTHER;
	return (first & 0xffffc7ff) == 0xc324048b ? BOARD_HELPER_CALL : BOARD_CALL;
}

enum board_instruction board_decode(uintptr_t pc, unsigned *size)
{
	const uint8_t *code = (const uint8_t *)pc;

	*size = code[0] == PREFIX_ADDRESS32 || (sizeof(pc) == 8 && (code[0] & 0xf0) == PREFIX_REX);
	code += *size;
	if (code[0] == OPCODE_CALL) {
		*size += 5;
		return direct_call(code);
	}
	if (code[0] == OPCODE_INDIRECT && (code[1] >> 3 & 7) == 2) {
		*size += 1 + operand_size(&code[1]);
		return BOARD_CALL;
	}
	if (code[0] == OPCODE_RETURN_POP) {
		*size = code[1] | code[2] << 8;
		return BOARD_POPPING_RETURN;
	}
	return code[0] == OPCODE_RETURN ? BOARD_RETURN : BOARD_OTHER;
}

static void check(const struct unspool_trap_frame *frame)
{
	const struct step_state state = {
		.pc = frame->hardware.IP,
		.sp = TRAP_SP(frame),
#ifdef PC_NO_CFI
		.saved = { frame->BP },
#else
		.saved = { frame->BP, PC_OTHER_SAVED(frame) },
#endif
	};
	struct unspool_regs regs;

	/* What an interrupt on the same stack does to the slots of popped registers. */
	for (int n = 1; PC_HAS_IST && n <= RED_ZONE_WORDS; n++)
		((volatile uintptr_t *)state.sp)[-n] = POISON;
	unspool_regs_from_trap(&regs, frame);
	step_check(&state, &regs);
}

static void deliver(struct unspool_trap_frame *frame, unsigned vector)
{
	frame = pc_deliver(frame, vector);
	step_trap();
	check(frame);
}

static TRACED void light_handler(struct unspool_trap_frame *frame)
{
	opaque(frame->vector);
}

/* On the same stack without and with an error code, and on the IRQ stack. */
static const uint8_t random_vectors[] = { VECTOR_SPARE, VECTOR_ALIGNMENT_CHECK, VECTOR_TIMER };

/* Now and then the second comes soon enough to land in the stub of the first. */
static void interrupt_at_random(struct unspool_trap_frame *frame)
{
	static uint32_t seed = 1, wait = 50, count;

	if (--wait)
		return;
	seed = seed * 1664525 + 1013904223;
	wait = ++count % (2 * MAX_NESTING) ? 150 + (seed >> 8) % INTERRUPT_SPACING
					   : 1 + (seed >> 8) % 48;
	deliver(frame, random_vectors[(seed >> 24) % sizeof(random_vectors)]);
}

static void debug_trap(struct unspool_trap_frame *frame)
{
	const uint8_t *code;

	check(frame);
	if (!(frame->hardware.FLAGS & FLAG_TRAP))
		return;
	code = (const uint8_t *)frame->hardware.IP;
	if (code[0] == OPCODE_INT) {
		frame->hardware.IP += 2;
		check(frame);
		deliver(frame, code[1]);
	} else if (step_is_checking()) {
		interrupt_at_random(frame);
	}
}

void board_step_start(void)
{
	for (size_t n = 0; n < sizeof(random_vectors); n++)
		pc_handlers[random_vectors[n]] = light_handler;
	pc_handlers[VECTOR_DEBUG] = debug_trap;
	pc_set_trap_flag(FLAG_TRAP);
}

void board_step_stop(void)
{
	pc_set_trap_flag(0);
}

static struct board_task first, second;

static TRACED void inner_handler(void)
{
	opaque(0);
}

static TRACED void outer_handler(void)
{
	board_interrupt(inner_handler);
	UNSPOOL_KEEP_FRAME();
}

static TRACED void second_task(void)
{
	for (uintptr_t round = 0;; round = opaque(round + 1)) {
		board_interrupt(inner_handler);
		pc_switch(&second.sp, first.sp);
	}
}

__attribute__((__weak__)) void pc_workload(void)
{
}

void board_workload(void)
{
	if (!second.sp) {
		struct unspool_range stack = board_guarded_stack();
		const struct step_state start = {
			.pc = (uintptr_t)pc_task_start,
			.sp = stack.end,
#ifndef PC_NO_CFI
			.saved = { 0, (uintptr_t)second_task },
#endif
		};

		board_task_init(&second, stack, second_task);
		step_task(stack, &start);
	}
	pc_workload();
	board_interrupt(outer_handler);
	for (int round = 0; round < 2; round++)
		pc_switch(&first.sp, second.sp);
}
