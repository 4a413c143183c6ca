// SPDX-License-Identifier: MIT
/*
 * Stepping by EFLAGS.TF. A real interrupt clears that flag, so to step through entry stubs the
 * debug handler delivers interrupts itself, pushing what the processor would have pushed.
 */
#include <unspool/cfi.h>

#include "kernel.h"
#include "step.h"

#define OPCODE_CALL	 0xe8
#define OPCODE_INDIRECT	 0xff /* a call if its ModRM has 2 in the reg field */
#define PREFIX_ADDRESS32 0x67 /* linkers pad a relaxed call with it */
#define PREFIX_REX	 0x40

#define RED_ZONE_WORDS	  16
#define POISON		  0xdeadbeefdeadbeef
#define INTERRUPT_SPACING 701 /* stops, at the most */
#define MAX_NESTING	  2

/* clang-format off */
__asm__(".text;" UNSPOOL_ASM(UNSPOOL_FUNCTION(set_trap_flag);
			     pushfq; .cfi_adjust_cfa_offset 8;
			     andq $~(FLAG_TRAP), (%rsp); orq %rdi, (%rsp);
			     popfq; .cfi_adjust_cfa_offset -8;
			     ret; UNSPOOL_END(set_trap_flag)));
/* clang-format on */
void set_trap_flag(uintptr_t flag);

/* The size of a ModRM byte with its SIB and displacement. */
static unsigned operand_size(const uint8_t *modrm)
{
	unsigned mod = *modrm >> 6, rm = *modrm & 7, has_sib = mod != 3 && rm == 4;
	unsigned base = has_sib ? modrm[1] & 7 : rm;

	return 1 + has_sib + (mod == 1 ? 1 : mod == 2 || (mod == 0 && base == 5) ? 4 : 0);
}

enum board_instruction board_decode(uintptr_t pc, unsigned *size)
{
	const uint8_t *code = (const uint8_t *)pc;

	*size = code[0] == PREFIX_ADDRESS32 || (code[0] & 0xf0) == PREFIX_REX;
	code += *size;
	if (code[0] == OPCODE_CALL)
		*size += 5;
	else if (code[0] == OPCODE_INDIRECT && (code[1] >> 3 & 7) == 2)
		*size += 1 + operand_size(&code[1]);
	else
		return BOARD_OTHER;
	return BOARD_CALL;
}

static void check(const struct unspool_trap_frame *frame)
{
	const struct step_state state = {
		.pc = frame->hardware.rip,
		.sp = frame->hardware.rsp,
#ifdef PC_NO_CFI
		.saved = { frame->rbp },
#else
		.saved = { frame->rbp, frame->rbx, frame->r12, frame->r13, frame->r14, frame->r15 },
#endif
	};
	struct unspool_regs regs;

	/* What an interrupt on the same stack does to the slots of popped registers. */
	for (int n = 1; n <= RED_ZONE_WORDS; n++)
		((volatile uintptr_t *)state.sp)[-n] = POISON;
	unspool_regs_from_trap(&regs, frame);
	step_check(&state, &regs);
}

static void deliver(struct unspool_trap_frame *frame, unsigned vector)
{
	struct unspool_hardware_frame *pushed = (void *)(frame->hardware.rsp & ~15UL);

	*--pushed = frame->hardware;
	frame->hardware.rsp = (uintptr_t)pushed - (vector == VECTOR_ALIGNMENT_CHECK ? 8 : 0);
	frame->hardware.rip = pc_gate(vector);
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
	if (!(frame->hardware.rflags & FLAG_TRAP))
		return;
	code = (const uint8_t *)frame->hardware.rip;
	if (code[0] == OPCODE_INT) {
		frame->hardware.rip += 2;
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
	set_trap_flag(FLAG_TRAP);
}

void board_step_stop(void)
{
	set_trap_flag(0);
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
	board_interrupt(outer_handler);
	for (int round = 0; round < 2; round++)
		pc_switch(&first.sp, second.sp);
}
