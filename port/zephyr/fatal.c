// SPDX-License-Identifier: MIT
/*
 * Zephyr's handlers run first, since they can recover from some faults. The linker's --wrap lets
 * this file note the registers on the way in, and report just before z_fatal_error() decides.
 */
#include "port.h"

#include <cmsis_core.h>
#include <zephyr/fatal.h>

void __real_z_arm_fault(uint32_t msp, uint32_t psp, uint32_t exc_return, uint32_t callee);
void __real_z_do_kernel_oops(uint32_t esf, uint32_t callee, uint32_t exc_return);
void __real_z_fatal_error(unsigned int reason, const struct arch_esf *esf);
void __wrap_z_fatal_error(unsigned int reason, const struct arch_esf *esf);

/* What a handler found, before Zephyr cleared the status registers or moved PSP. */
struct fault {
	struct unspool_regs regs;
	struct unspool_cause cause;
};

static struct fault *pending;
static void *resume_sp;
static bool has_faulted_again;

static void note_fault(struct fault *fault, const struct handler_call *call, uint32_t msp)
{
	struct unspool_exception exception;

	for (size_t n = 0; n < ARRAY_SIZE(exception.r4_r11); n++)
		exception.r4_r11[n] = call->r4_r11[n];
	exception.msp = msp;
	exception.psp = __get_PSP();
	exception.exc_return = call->arguments[2];
	unspool_read_cause(&fault->cause);
	unspool_rtos_fault(&fault->regs, &exception, &fault->cause);

	if (unspool_panic_regs()) {
		has_faulted_again = true;
		unspool_panic_at(NULL, &fault->regs, &fault->cause);
	}
	pending = fault;
}

void unspool_zephyr_fault(const struct handler_call *call)
{
	const uint32_t *given = call->arguments;
	struct fault fault;

	note_fault(&fault, call, given[0]);
	__real_z_arm_fault(given[0], given[1], given[2], given[3]);
	pending = NULL;
}

/* The first argument is the frame. It is taken for MSP only if EXC_RETURN says that it is there. */
void unspool_zephyr_oops(const struct handler_call *call)
{
	const uint32_t *given = call->arguments;
	struct fault fault;

	note_fault(&fault, call, given[0]);
	__real_z_do_kernel_oops(given[0], given[1], given[2]);
	pending = NULL;
}

/* A panic masks interrupts and lifts the stack limits. Zephyr may carry on, so this undoes that. */
static void report(const char *message, const struct unspool_regs *regs,
		   const struct unspool_cause *cause)
{
	uint32_t primask = __get_PRIMASK();
#ifdef CONFIG_CPU_CORTEX_M_HAS_SPLIM
	uint32_t main_limit = __get_MSPLIM(), process_limit = __get_PSPLIM();
#endif

	has_faulted_again = false;
	unspool_zephyr_panic(message, regs, cause, &resume_sp);
	resume_sp = NULL;
	unspool_recover();
#ifdef CONFIG_CPU_CORTEX_M_HAS_SPLIM
	__set_MSPLIM(main_limit);
	__set_PSPLIM(process_limit);
#endif
	__set_PRIMASK(primask);
}

void __wrap_z_fatal_error(unsigned int reason, const struct arch_esf *esf)
{
	struct fault here, *fault = pending;

	pending = NULL;
	if (!fault) {
		fault = &here;
		unspool_capture(&here.regs);
		unspool_read_cause(&here.cause);
	}
	if (reason == K_ERR_STACK_CHK_FAIL) {
		unspool_regs_set_overflowed(&fault->regs);
		report("stack overflow", &fault->regs, NULL);
	} else if (reason == K_ERR_KERNEL_OOPS || reason == K_ERR_KERNEL_PANIC) {
		report(reason == K_ERR_KERNEL_OOPS ? "kernel oops" : "kernel panic", &fault->regs,
		       NULL);
	} else {
		report(NULL, &fault->regs, &fault->cause);
	}
	__real_z_fatal_error(reason, esf);
	/* The second fault is still active, so there is no way back to any thread. */
	if (has_faulted_again)
		k_fatal_halt(reason);
}

static void halt(void)
{
	if (resume_sp)
		unspool_zephyr_resume(resume_sp);
	/* The application called unspool_panic() itself. */
	k_sys_fatal_error_handler(K_ERR_KERNEL_PANIC, NULL);
}

/* This goes straight to the console's driver. Logging may be deferred, or not have started yet. */
static void write_console(const char *text, size_t size)
{
	k_str_out((char *)(uintptr_t)text, size);
}

extern const char unspool_thread_entry_start[], unspool_thread_entry_end[];

static const struct unspool_range entry =
	UNSPOOL_RANGE(unspool_thread_entry_start, unspool_thread_entry_end);
static const struct unspool_range ram =
	UNSPOOL_RANGE(DT_REG_ADDR(DT_CHOSEN(zephyr_sram)),
		      DT_REG_ADDR(DT_CHOSEN(zephyr_sram)) + DT_REG_SIZE(DT_CHOSEN(zephyr_sram)));

#if CONFIG_UNSPOOL_STORE_SIZE
static __noinit __aligned(UNSPOOL_STORE_MAX_UNIT)
uint8_t store[CONFIG_UNSPOOL_STORE_SIZE];
#endif

const struct unspool_port unspool_port = {
#if CONFIG_UNSPOOL_STORE_SIZE
	.store = UNSPOOL_STORE(store),
#endif
	.write = IS_ENABLED(CONFIG_PRINTK) ? write_console : NULL,
	.space = { .readable = &ram, .readable_count = 1, .entries = &entry, .entry_count = 1 },
	.halt = halt,
	.task = unspool_zephyr_task,
	.title = unspool_zephyr_title,
};
