/* SPDX-License-Identifier: MIT */
/* One task, "boss", waits until the rest have settled, and then something goes wrong. */
#ifndef SCENARIOS_H
#define SCENARIOS_H

#include "scheduler.h"

enum {
	BOSS,
	SPINNER,
	FIRST,
	MIDDLE,
	LAST,
	SUSPENDED,
	NEWBORN,
	TASKS
};

extern TCB_t tcbs[TASKS];

NORETURN void start_tasks(void (*mishap)(void));

/* The body that follows runs in the boss. */
#define MISHAP(name)                          \
	static TRACED void name##_body(void); \
	SCENARIO(name)                        \
	{                                     \
		start_tasks(name##_body);     \
	}                                     \
	static TRACED void name##_body(void)

/* Every task is to be listed and traced, but those that have a bit in @lost. */
void expect_others(unsigned lost);

/* Writes @pointer as a report does. */
void say_address(const void *pointer);

#endif
