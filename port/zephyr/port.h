/* SPDX-License-Identifier: MIT */
/* What the files of the Zephyr module share. */
#ifndef UNSPOOL_ZEPHYR_PORT_H
#define UNSPOOL_ZEPHYR_PORT_H

#include <unspool/rtos.h>
#include <zephyr/kernel.h>

/* threads.c: the port's hooks. */
bool unspool_zephyr_task(const struct unspool_space *space, size_t n, struct unspool_task *task);
const char *unspool_zephyr_title(const struct unspool_space *space, const char *message);

/* entry.S */
void unspool_zephyr_panic(const char *message, const struct unspool_regs *regs,
			  const struct unspool_cause *cause, void **sp);
FUNC_NORETURN void unspool_zephyr_resume(void *sp);

/* What entry.S passes to fatal.c: the registers of a call to one of Zephyr's handlers. */
struct handler_call {
	uint32_t r4_r11[8], arguments[4];
};

void unspool_zephyr_fault(const struct handler_call *call);
void unspool_zephyr_oops(const struct handler_call *call);

#endif
