/* SPDX-License-Identifier: MIT */
/*
 * What the test kernel and the demo ask of a board. A board boots, calls kernel_main(), and
 * hands every fault to unspool_panic_at() as a real system would. Its machine.h defines:
 *
 *	BOARD_SPACE		initialisers for struct unspool_space: .stacks = ..., and so on
 *	BOARD_BAD_ADDRESS	a store to it faults
 *	BOARD_WILD_CODE		a call to it faults, with that address as the PC
 *	BOARD_CAUSE_STORE, _TRAP, _FETCH
 *				text in the reports of that store, __builtin_trap() and that call
 *	BOARD_SAVED_REGS	the DWARF numbers of the callee-saved registers, with commas
 *	BOARD_TASK_STACK_SIZE	in bytes
 *	BOARD_TEXT_UNITS	at least the size of the code over BOARD_INSTRUCTION_ALIGN
 *	BOARD_INSTRUCTION_ALIGN
 *	board_code_address()	inline: a return address or function pointer as a trace shows it,
 *				or 0 for one that it leaves out, such as EXC_RETURN or a sentinel
 *
 * and whichever of the defaults below do not fit.
 */
#ifndef BOARD_H
#define BOARD_H

#include <unspool/panic.h>

#include "machine.h"

#ifndef BOARD_NULL_FAULTS /* a call to address 0 faults there */
#define BOARD_NULL_FAULTS 0
#endif
#ifndef BOARD_HAS_GUARD /* see board_guarded_stack() */
#define BOARD_HAS_GUARD 0
#endif
#ifndef BOARD_HAS_LIBC /* a prebuilt C library and libgcc are linked */
#define BOARD_HAS_LIBC 0
#endif
#ifndef BOARD_HAS_TAIL_CALLS /* optimising compilers make them */
#define BOARD_HAS_TAIL_CALLS 1
#endif
#ifndef BOARD_OVERFLOW_FRAMES /* at least this many small frames fit in the guarded stack */
#define BOARD_OVERFLOW_FRAMES 16
#endif
#ifndef BOARD_NESTS_FAULTS /* a fault in a fault handler reaches the handler again */
#define BOARD_NESTS_FAULTS 0
#endif
#ifndef BOARD_HAS_LONG_RUN /* there is room for the workload of million_instructions */
#define BOARD_HAS_LONG_RUN 0
#endif
#ifndef BOARD_GUESSES_IN_LEAVES /* it has no table that is exact at every instruction */
#define BOARD_GUESSES_IN_LEAVES 0
#endif
#ifndef BOARD_INTERRUPT_LEVELS /* how deeply board_interrupt() nests */
#define BOARD_INTERRUPT_LEVELS 1
#endif
#ifndef BOARD_CPUS_BY_NAME /* the scenarios for two CPUs need a QEMU command of their own */
#define BOARD_CPUS_BY_NAME 0
#endif
#ifndef BOARD_CPUS /* with more, machine.h also defines board_cpu() */
#define BOARD_CPUS  1
#define board_cpu() 0
#endif

#define NORETURN __attribute__((__noreturn__))

/* The start-up code calls this on a declared stack, with .data copied and .bss cleared. */
NORETURN void kernel_main(void);

void board_write(const char *text, size_t size);
NORETURN void board_exit(void);	 /* QEMU exits; its status means nothing */
NORETURN void board_reset(void); /* boots again from any context, keeping .noinit */

/*
 * Interrupts. Each C function of the board that is on the stack while @handler runs begins with
 * TRUTH, or with TRUTH_TRAP() if it is the first after the trap: see truth.h.
 */
void board_interrupt(void (*handler)(void)); /* takes one before it returns */
void board_timer(void (*handler)(void));     /* takes one after a few hundred instructions */

/* Tasks. The zeroed struct board_task of the first is filled in when it switches away. */
struct board_task {
	uintptr_t sp;
};

void board_task_init(struct board_task *task, struct unspool_range stack, void (*entry)(void));
/* Begins with TRUTH, so the trace of a sleeping task starts in this function. */
void board_switch(struct board_task *from, struct board_task *to);
bool board_task_regs(const struct unspool_space *space, const struct board_task *task,
		     struct unspool_regs *regs);

/* With two CPUs. machine.h also defines board_relax() and board_sleep(), for loops that wait. */
void board_start_second_cpu(void (*entry)(void));
void board_stop_other_cpu(void); /* which then calls unspool_stopped() */

/* A stack that is in BOARD_SPACE. From this call on, running off its low end faults. */
struct unspool_range board_guarded_stack(void);

/* Stepping: between these two, the board calls step_check() before every instruction. */
void board_step_start(void);
void board_step_stop(void);

enum board_instruction {
	BOARD_OTHER,
	BOARD_CALL,	      /* it comes back to the next instruction, with SP as it was */
	BOARD_HELPER_CALL,    /* to a leaf that may change SP or come back elsewhere */
	BOARD_POPPING_RETURN, /* it also takes @size bytes of arguments off the stack */
	BOARD_RETURN,	      /* needed only for the last instruction of such a leaf */
};

/* Sets @size for a call. A conditional call that is not taken needs no care. */
enum board_instruction board_decode(uintptr_t pc, unsigned *size);

#endif
