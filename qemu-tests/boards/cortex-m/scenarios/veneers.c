// SPDX-License-Identifier: MIT
/* Stepping on the process stack, with extended frames, through assembly and a linker's veneer. */
#include <unspool/cfi.h>

#include "cpu.h"
#include "kernel.h"
#include "step.h"

extern const char ram_code_start[], ram_code_end[];

void call_from_assembly(void (*next)(void));

/* clang-format off */
__asm__(UNSPOOL_ASM(
	UNSPOOL_THUMB_FUNCTION(call_from_assembly);
	UNSPOOL_PUSH(r4, r5, lr);
	UNSPOOL_RESERVE(12);
	UNSPOOL_PUSH(r6, r7);
	mov	r4, r0;
	mov	r6, r0;
	blx	r0;
	UNSPOOL_POP(r6, r7);
	UNSPOOL_DROP(12);
	pop	{r4, r5, pc};
	UNSPOOL_THUMB_END(call_from_assembly)));
/* clang-format on */

/* RAM is out of the reach of a bl in flash. */
static TRACED __attribute__((__section__(".ram_code"))) uintptr_t in_ram(uintptr_t value)
{
	volatile uintptr_t copy = value;

	return copy + 1;
}

/* The attribute has it realign SP, and keep the old one in a register or a slot. */
#if IS_MAINLINE && !defined(__ARM_FP)
__attribute__((__interrupt__))
#endif
static TRACED void
call_far(void)
{
	CHECK(in_ram(opaque(1)) == 2);
}

static TRACED void far_workload(void)
{
	for (unsigned i = 0; i < 40; i++) {
		if (i == 20)
			use_fpu();
		call_from_assembly(call_far);
	}
}

static TRACED void stepping_task(void)
{
	TRUTH;

	step_through(far_workload);
	step_report(1000, 30);
	CHECK(last_exc_return & EXC_RETURN_SPSEL);
	kernel_next();
}

SCENARIO(every_instruction_of_a_task)
{
	TRUTH;
	static const struct unspool_range any_stack;
	static const struct unspool_module ram = {
		.name = "ram",
		.text = UNSPOOL_RANGE(ram_code_start, ram_code_end),
	};

	kernel_port.space.modules = &ram;
	kernel_port.space.module_count = 1;
	task_switch(task_create("worker", stepping_task, any_stack));
}
