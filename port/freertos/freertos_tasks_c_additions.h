/* SPDX-License-Identifier: MIT */
/*
 * FreeRTOS includes a file of this name at the end of tasks.c, the only place from which its task
 * lists and TCB_t can be seen. It is compiled with the kernel's own configuration, which often
 * includes a vendor's headers: hence the prefix on each macro.
 */
#ifndef UNSPOOL_FREERTOS_ADDITIONS_H
#define UNSPOOL_FREERTOS_ADDITIONS_H

#include <unspool/cfi.h>
#include <unspool/freertos.h>
#include <unspool/trap.h>

#if defined(portUSING_MPU_WRAPPERS) && portUSING_MPU_WRAPPERS
#error "unspool cannot read the contexts that FreeRTOS's MPU ports save"
#endif
#if defined(configNUMBER_OF_CORES) && configNUMBER_OF_CORES > 1
#error "unspool supports FreeRTOS on one core only"
#endif

/* Version macros do not tell the layouts apart, so the port is asked to make a task of these. */
#define RTOS_PROBE_PC	    0x13572468U
#define RTOS_PROBE_ARGUMENT 0x24681357U
#define RTOS_PROBE_WORDS    80

/* What the entry code sets aside for a struct unspool_regs. */
#define RTOS_REGS_ROOM (48 * UNSPOOL_ADDR_SIZE)

/* What entry code leaves on the panic stack, beside the registers that it has captured. */
struct stop_request {
	const char *message; /* NULL for a failed assertion */
	unspool_addr line, sp, pc;
};

void unspool_freertos_stop(struct unspool_regs *regs, const struct stop_request *request);

static bool read_word(const struct unspool_space *space, unspool_addr address, unspool_addr *word)
{
	return unspool_read(space, address, word, sizeof(*word));
}

/* Returns @count if there is none. */
static size_t index_of(StackType_t word, const StackType_t *words, size_t count)
{
	size_t n = 0;

	while (n < count && words[n] != word)
		n++;
	return n;
}

/*
 * Each of these defines the entry code, and:
 *
 *	switch_handlers		the port's handlers that save a context and then call C, or NULL
 *	find_calls()		the part of one that makes those calls
 *	learn_layout()		from the context of a new task
 *	load_context()		false if it cannot be read, or is no context
 *	is_in_handler()		the report comes from code that one of those handlers called
 *	can_be_preempted()
 */
#ifdef __riscv
#include "riscv.h"
#else
#include "cortex-m.h"
#endif

#include "lists.h"
#include "hooks.h"

#endif
