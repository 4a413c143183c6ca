/* SPDX-License-Identifier: MIT */
/*
 * The test kernel. One image holds every scenario and runs each after a reset of its own. A
 * scenario ends in a panic or by returning; the kernel then prints the truth, and judge/ compares.
 */
#ifndef KERNEL_H
#define KERNEL_H

#include "truth.h"

struct scenario {
	const char *name;
	void (*run)(void);
	bool by_name; /* too slow, or too odd, to run unless it is asked for */
};

/* Begins the definition of a function, whose first line is TRUTH. */
#define SCENARIO(name)	       DEFINE_SCENARIO(name, false)
#define SCENARIO_BY_NAME(name) DEFINE_SCENARIO(name, true)
#define DEFINE_SCENARIO(name, by_name)                                                   \
	static TRACED void name(void);                                                   \
	static const struct scenario scenario_##name                                     \
		__attribute__((__section__(".scenarios"), __used__,                      \
			       __aligned__(sizeof(void *)))) = { #name, name, by_name }; \
	static TRACED void name(void)

/* unspool_port, which a scenario may change before it crashes. */
extern struct unspool_port kernel_port;
extern const struct unspool_writer console;

/* Runs before each scenario, if the board defines it. */
void board_prepare(void);

/* Prints @format, in which %s is a string and %u and %x are each a uintptr_t. */
void say(const char *format, ...);

#define CHECK(condition) ((condition) ? (void)0 : say("FAIL %s: %s\n", __func__, #condition))

/* The scenario's output holds @text, or does not. */
void expect_text(const char *text);
void expect_no_text(const char *text);

/* Functions that call each other in a ring. The last to be called may not have counted itself. */
struct recursion {
	uintptr_t calls, functions;
	uintptr_t return_address[3]; /* of each function */
};

/* How the trace of a truth differs from the whole chain, all sure, ending "complete". */
struct expectation {
	uintptr_t first_pc; /* one more frame comes first, which recorded nothing */
	bool first_unknown; /* the same, at any address */
	unsigned frames;    /* the trace is cut to this many */
	unsigned sure;	    /* the frames after this many are marked as guesses */
	bool may_guess;	    /* any frame may be marked as a guess, but all are true */
	const char *end;    /* text in the last line */

	/* A recursion lies between the first frame and the chain, and is printed folded. */
	const volatile struct recursion *recursion;
};

/* One of the scenario's traces is @truth as it is now. @how may be NULL. */
void expect_trace(const struct truth *truth, const struct expectation *how);

/* A panic expects the trace of the current truth, with this. */
extern struct expectation panic_expectation;

/* Ends the scenario. It is the port's halt hook that also expects the panic's own trace. */
NORETURN void kernel_next(void);

/* Leaves that fault. Each records itself. */
void crash_by_store(void);
void crash_by_trap(void);

/* A value that the optimiser cannot know. */
UNSPOOL_INLINE uintptr_t opaque(uintptr_t value)
{
	__asm__ __volatile__("" : "+r"(value) : : "memory");
	return value;
}

/* array.c: @max is at most ARRAY_DEPTH. */
#define ARRAY_DEPTH 24
void check_array_by_cursor(const struct unspool_space *space, const struct unspool_regs *regs,
			   size_t max);

/* tasks.c: the first task runs the scenario. */
struct task {
	struct board_task board;
	struct truth *truth;
	const char *name;
	void (*run)(void);
};

#define TASK_COUNT 3
extern struct task tasks[TASK_COUNT];

/* With an empty @stack, the task gets one of the kernel's. @run never returns. */
struct task *task_create(const char *name, void (*run)(void), struct unspool_range stack);
void task_switch(struct task *to);

/* The port's hook for the tasks that sleep. */
bool task_describe(const struct unspool_space *space, size_t n, struct unspool_task *task);

#endif
