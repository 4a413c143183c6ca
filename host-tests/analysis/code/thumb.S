/* SPDX-License-Identifier: MIT */
#include "macros.h"

	.syntax	unified
	.cfi_sections .debug_frame
	.text

FUNCTION(halt)
	b	halt
END(halt)

FUNCTION(leaf)
	bx	lr
END(leaf)

/* The literals read as "pop {r4, pc}" and "add sp, #16". */
FUNCTION(data_in_code)
	push	{r4, lr}
	ldr	r4, 1f
	add	sp, r4
	bl	leaf
	b	2f
	.balign	4
1:	.word	-1024
	.word	0xb004bd10
2:	movw	r4, #1024
	add	sp, r4
	pop	{r4, pc}
END(data_in_code)

/* No case returns, so only reading the tables can find them. */
FUNCTION(jump_tables)
	push	{r4, lr}
	cmp	r0, #1
	bhi	2f
	tbb	[pc, r0]
0:	.byte	(1f - 0b) / 2, (2f - 0b) / 2
1:	sub	sp, #8
	bl	halt
2:	subs	r0, #1
	cmp	r0, #1
	bhi	4f
	tbh	[pc, r0, lsl #1]
0:	.hword	(3f - 0b) / 2, (4f - 0b) / 2
3:	sub	sp, #16
	bl	halt
4:	and	r0, #1
	adr	r1, 0f
	ldr	pc, [r1, r0, lsl #2]
	.balign	4
0:	.word	5f + 1, 6f + 1
5:	sub	sp, #24
	bl	halt
6:	sub	sp, #32
	bl	halt
END(jump_tables)

FUNCTION(case_helpers)
	push	{r4, lr}
	cmp	r0, #1
	bhi	2f
	bl	__gnu_thumb1_case_uqi
0:	.byte	(1f - 0b) / 2, (3f - 0b) / 2
1:	pop	{r4, pc}
3:	sub	sp, #8
	bl	halt
2:	subs	r0, #2
	cmp	r0, #1
	bhi	1b
	bl	__gnu_thumb1_case_si
	.balign	4
0:	.word	1b - 0b, 3b - 0b
END(case_helpers)

FUNCTION(computed_goto)
	push	{r4, lr}
	adr	r4, 0f
	ldr	r4, [r4, r0, lsl #2]
	mov	pc, r4
	.balign	4
0:	.word	1f, 2f, 1f, 2f
1:	sub	sp, #8
	bl	leaf
	add	sp, #8
	b	2f
2:	pop	{r4, pc}
END(computed_goto)

FUNCTION(it_blocks)
	push	{r4, r5, lr}
	movs	r4, #0
	cmp	r0, #1
	itt	eq
	moveq	r0, #5
	popeq	{r4, r5, pc}
	cmp	r0, #2
	itete	eq
	moveq	r4, #1
	movne	r4, #2
	moveq	r5, #3
	blne	leaf
	pop	{r4, r5, pc}
END(it_blocks)

FUNCTION(sp_by_condition)
	push	{r4, lr}
	sub	sp, #8
	cmp	r0, #1
	itt	eq
	addeq	sp, #8
unproven_in_an_it_block:
	popeq	{r4, pc}
after_the_it_block:
	add	sp, #8
	pop	{r4, pc}
END(sp_by_condition)

FUNCTION(high_registers)
	push	{r4, r5, lr}
	mov	r4, r8
	mov	lr, r9
	push	{r4, lr}
	mov	r8, r0
	mov	r9, r0
	bl	leaf
	pop	{r2, r3}
	mov	r8, r2
	mov	r9, r3
	pop	{r4, r5}
	pop	{r3}
	bx	r3
END(high_registers)

FUNCTION(tail_calls)
	cbz	r0, 1f
	push	{r4, lr}
	bl	leaf
	pop	{r4, lr}
	b	never_returns
1:	b	leaf
END(tail_calls)

FUNCTION(never_returns)
	sub	sp, #8
	add	sp, #8
	b	halt
END(never_returns)

/* Nothing shows that the callee never returns, but the block after the call has another frame. */
FUNCTION(noreturn_calls)
	cmp	r0, #1
	bne	2f
	push	{r4, lr}
	ldr	r4, =halt
	blx	r4
1:	bx	lr
2:	push	{r5, r6, r7, lr}
	bl	leaf
	pop	{r5, r6, r7, lr}
	b	1b
	.ltorg
END(noreturn_calls)

FUNCTION(cold_parts)
	push	{r4, lr}
	cmp	r0, #1
	beq.w	cold_parts.cold
	cmp	r0, #2
	beq.w	2f
1:	pop	{r4, pc}
END(cold_parts)

FUNCTION(cold_parts.cold)
	bl	leaf
	b	1b
2:	bl	halt
END(cold_parts.cold)

FUNCTION(outlined_code)
	push	{r4, lr}
	sub	sp, #8
	bl	outlined_middle
	b	outlined_tail
END(outlined_code)

FUNCTION(outlined_middle)
	str	r0, [sp]
	bx	lr
END(outlined_middle)

FUNCTION(outlined_tail)
	add	sp, #8
	pop	{r4, pc}
END(outlined_tail)

FUNCTION(far_jump_by_call)
	push	{r4, lr}
	cbz	r0, 1f
	bl	2f
1:	pop	{r4, pc}
2:	sub	sp, #8
	bl	halt
END(far_jump_by_call)

FUNCTION(variable_frames)
	push	{r4, r7, lr}
	add	r7, sp, #4
	sub	sp, sp, r0, lsl #3
	bl	leaf
	subs	r4, r7, #4
	mov	sp, r4
	pop	{r4, r7, pc}
END(variable_frames)

FUNCTION(veneers)
	push	{r4, lr}
	bl	far_away
	pop	{r4, pc}
END(veneers)

/* Only the target of the goto calls, so only it shows that LR has changed by the epilogue. */
FUNCTION(goto_that_calls)
	push	{r4, lr}
	ldr	r1, =goto_target
	ldr	r1, [r1]
	cbz	r0, 1f
	bx	r1
2:	bl	leaf
1:	pop	{r4}
	pop	{r1}
	bx	r1
	.ltorg
END(goto_that_calls)

	.pushsection .data
goto_target:
	.word	2b + 1
	.popsection

/* As setjmp does, it uses a preserved register that it has saved through a pointer. */
FUNCTION(saves_through_a_pointer)
	stm	r0!, {r4, r5}
	mov	r4, sp
while_a_register_is_elsewhere:
	subs	r0, #8
	ldm	r0!, {r4, r5}
after_it_is_back:
	bx	lr
END(saves_through_a_pointer)

FUNCTION(context_switch)
	push	{r4, lr}
	ldr	r1, [r0]
	mov	sp, r1
unproven_on_another_stack:
	pop	{r4, pc}
END(context_switch)

FUNCTION(switches)
	push	{r4, lr}
	bl	context_switch
	pop	{r4, pc}
END(switches)

unproven_in_the_middle:
	add	sp, #8
	pop	{r4, pc}

FUNCTION(unproven_without_a_caller)
	bl	halt
END(unproven_without_a_caller)

CFI(wrong_epilogue)
	push	{r4, lr}
	.cfi_def_cfa_offset 8
	.cfi_offset lr, -4
	.cfi_offset r4, -8
	sub	sp, #8
	.cfi_def_cfa_offset 16
	bl	leaf
	add	sp, #8
false_cfa:
	pop	{r4, lr}
false_again:
	bx	lr
END_CFI(wrong_epilogue)

/* Saved but still live, then found by the frame pointer, then popped: all are true. */
CFI(equivalent_rules)
	push	{r7, lr}
	.cfi_def_cfa_offset 8
	nop
	.cfi_offset lr, -4
	.cfi_offset r7, -8
	mov	r7, sp
	bl	leaf
	nop
	.cfi_def_cfa_register r7
	nop
	.cfi_def_cfa_register sp
	pop	{r7, lr}
	.cfi_def_cfa_offset 0
	bx	lr
END_CFI(equivalent_rules)

FUNCTION(drops_its_return_address)
	bl	leaf
with_no_return_address:
	b	with_no_return_address
END(drops_its_return_address)

FUNCTION(default_handler)
	b	default_handler
END(default_handler)

	.section .far, "ax"
FUNCTION(far_away)
	bx	lr
END(far_away)

	.section .rodata
	.balign	4
vectors:
	.word	default_handler, drops_its_return_address, jump_tables
