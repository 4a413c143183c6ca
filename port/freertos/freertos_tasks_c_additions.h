/* SPDX-License-Identifier: MIT */
/*
 * FreeRTOS includes a file of this name at the end of tasks.c, the only place from which its task
 * lists and TCB_t can be seen. So the C files of this folder are compiled there, with the kernel's
 * own configuration. That often includes a vendor's headers: hence the prefix on each macro.
 */
#ifndef UNSPOOL_FREERTOS_ADDITIONS_H
#define UNSPOOL_FREERTOS_ADDITIONS_H

#include <unspool/cfi.h>
#include <unspool/freertos.h>

#if defined(portUSING_MPU_WRAPPERS) && portUSING_MPU_WRAPPERS
#error "unspool cannot read the contexts that FreeRTOS's MPU ports save"
#endif
#if defined(configNUMBER_OF_CORES) && configNUMBER_OF_CORES > 1
#error "unspool supports FreeRTOS on one core only"
#endif

/*
 * The file for each architecture defines unspool_freertos_task_exit(), and:
 *
 *	learn_layout()		from the context of a new task
 *	load_context()		false if what a task saved is no context
 *	find_switches()		the parts of the port's handlers that run after they saved a task
 *	is_in_switch()		the report comes from code that one of those handlers called
 */
/* NOLINTBEGIN(bugprone-suspicious-include) */
#ifdef __riscv
#include "riscv.c"
#else
#include "cortex-m.c"
#endif
#include "states.c"
#include "hooks.c"
/* NOLINTEND(bugprone-suspicious-include) */

#endif
