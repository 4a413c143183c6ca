// SPDX-License-Identifier: MIT
#include "module.h"

struct truth *volatile current_truth[BOARD_CPUS];

static TRACED void inner(void (*callback)(void))
{
	TRUTH;

	callback();
}

TRACED void module_call(struct truth *truth, void (*callback)(void))
{
	current_truth[0] = truth;
	TRUTH;

	inner(callback);
}

/* Under its return address lie two pointers to code that follow no call. rbp holds a number. */
__asm__(".text\n"
	".globl module_call_without_frame\n"
	"module_call_without_frame:\n"
	"	push %rbp\n"
	"	lea module_call+1(%rip), %rbp\n"
	"	push %rbp\n"
	"	push %rsi\n"
	"	mov $42, %ebp\n"
	"	call module_call\n"
	"	add $16, %rsp\n"
	"	pop %rbp\n"
	"	ret\n");
