// SPDX-License-Identifier: MIT
/* Each form of the frame that the processor pushes, on each stack. */
#include "asm.h"
#include "cpu.h"
#include "kernel.h"

static const struct unspool_range any_stack;
static bool wants_fpu, wants_task;

static TRACED void check_frame_and_crash(void)
{
	TRUTH;

	CHECK(last_xpsr & XPSR_PADDED);
	CHECK(!(last_exc_return & EXC_RETURN_FTYPE) == wants_fpu);
	CHECK(!(last_exc_return & EXC_RETURN_SPSEL) == !wants_task);
	if (wants_fpu)
		use_fpu();
	crash_by_store();
}

/* Whatever this function pushes, one of the two calls to it is interrupted with SP misaligned. */
static TRACED void crash_if_padded(void)
{
	TRUTH;

	if (last_xpsr & XPSR_PADDED)
		check_frame_and_crash();
}

static TRACED void below_assembly(void *return_address)
{
	truth_push("call_misaligned", return_address, 0);
	TRUTH;

	board_interrupt(crash_if_padded);
}

static TRACED void interrupt_misaligned(void)
{
	TRUTH;

	if (wants_fpu)
		use_fpu();
	board_interrupt(crash_if_padded);
	call_misaligned(below_assembly);
	CHECK(!"a frame was padded");
}

SCENARIO(padded_frame_on_the_main_stack)
{
	TRUTH;

	interrupt_misaligned();
}

SCENARIO(padded_frame_on_the_process_stack)
{
	TRUTH;

	wants_task = true;
	task_switch(task_create("worker", interrupt_misaligned, any_stack));
}

#ifdef __ARM_FP
SCENARIO(extended_frames_on_the_main_stack)
{
	TRUTH;

	wants_fpu = true;
	interrupt_misaligned();
}

SCENARIO(extended_frames_on_the_process_stack)
{
	TRUTH;

	wants_fpu = wants_task = true;
	task_switch(task_create("worker", interrupt_misaligned, any_stack));
}

static TRACED void sleep_plainly(void)
{
	TRUTH;

	task_switch(&tasks[0]);
}

static TRACED void sleep_with_fpu(void)
{
	TRUTH;

	use_fpu();
	task_switch(&tasks[0]);
}

SCENARIO(each_task_has_its_own_size_of_frame)
{
	TRUTH;

	task_switch(task_create("plain", sleep_plainly, any_stack));
	task_switch(task_create("floating", sleep_with_fpu, any_stack));
	kernel_port.task = task_describe;
	expect_trace(tasks[1].truth, NULL);
	expect_trace(tasks[2].truth, NULL);
	crash_by_store();
}
#endif

#if defined(__ARM_FP) && defined(__ARM_FEATURE_CMSE)
SCENARIO(secure_frames_with_all_fp_registers)
{
	TRUTH;

	FPCCR |= FPCCR_TS;
	wants_fpu = true;
	interrupt_misaligned();
}
#endif

static TRACED void crash_the_second_time(void)
{
	TRUTH;
	static unsigned calls;

	if (calls++)
		crash_by_store();
}

SCENARIO(tail_chained_handler_reuses_the_frame)
{
	TRUTH;

	__asm__ __volatile__("cpsid i" ::: "memory");
	pend_interrupt(crash_the_second_time);
	NVIC_ISPR = 2;
	__asm__ __volatile__("cpsie i\n\tisb" ::: "memory");
	CHECK(!"both handlers ran");
}
