/* SPDX-License-Identifier: MIT */
#include "macros.h"

.macro enter size=16
	stp	x19, x30, [sp, #-\size]!
.endm

.macro leave size=16
	ldp	x19, x30, [sp], #\size
.endm

	.text

FUNCTION(halt)
	b	halt
END(halt)

FUNCTION(leaf)
	ret
END(leaf)

/* The data reads as "add sp, sp, #16" and "ret". */
FUNCTION(data_in_code)
	enter
	ldr	x19, 1f
	sub	sp, sp, x19
	bl	leaf
	b	2f
	.balign	8
1:	.quad	0x11000
	.word	0x910043ff, 0xd65f03c0
2:	mov	x1, #0x1000
	movk	x1, #1, lsl #16
	add	sp, sp, x1
	leave
	ret
END(data_in_code)

/* No case returns, so only reading the table can find them. */
FUNCTION(jump_tables)
	enter
	cmp	w0, #2
	b.hi	3f
	adrp	x1, 0f
	add	x1, x1, :lo12:0f
	ldrb	w0, [x1, w0, uxtw]
	adr	x1, 1f
	add	x0, x1, w0, sxtb #2
	br	x0
1:	sub	sp, sp, #16
	bl	halt
2:	sub	sp, sp, #32
	bl	halt
3:	leave
	ret
END(jump_tables)
	.section .rodata
0:	.byte	0, (2b - 1b) / 4, (3b - 1b) / 4
	.text

FUNCTION(computed_goto)
	enter
	adr	x19, 1f
	add	x19, x19, x0, lsl #2
	br	x19
1:	.rept	4
	add	x0, x0, #1
	.endr
	bl	leaf
	leave
	ret
END(computed_goto)

/* A linker that relaxes an instruction leaves a nop, which may begin a case. */
FUNCTION(case_that_begins_with_a_nop)
	enter
	adr	x19, 1f
	cbz	x0, 2f
	br	x19
2:	leave
	ret
1:	nop
	leave
	ret
END(case_that_begins_with_a_nop)

FUNCTION(tail_calls)
	cbz	x0, leaf
	enter
	bl	leaf
	leave
	b	never_returns
END(tail_calls)

FUNCTION(never_returns)
	sub	sp, sp, #16
	add	sp, sp, #16
	b	halt
END(never_returns)

/* Nothing shows that the callee never returns, but the block after the call has another frame. */
FUNCTION(noreturn_calls)
	cbnz	x0, 2f
	enter
	ldr	x1, halt_pointer
	blr	x1
1:	ret
2:	enter	32
	bl	leaf
	leave	32
	b	1b
END(noreturn_calls)

FUNCTION(cold_parts)
	enter
	cbz	x0, cold_parts.cold
	tbz	x0, #0, 2f
1:	leave
	ret
END(cold_parts)

FUNCTION(cold_parts.cold)
	bl	leaf
	b	1b
2:	bl	halt
END(cold_parts.cold)

/* Outlined code is called with the return address in a scratch register. */
FUNCTION(outlined_code)
	mov	x9, x30
	bl	outlined_middle
	mov	x30, x9
	enter
	b	outlined_tail
END(outlined_code)

FUNCTION(outlined_middle)
	add	x1, x0, #1
	ret
END(outlined_middle)

FUNCTION(outlined_tail)
	leave
	ret
END(outlined_tail)

FUNCTION(variable_frames)
	stp	x29, x30, [sp, #-16]!
	mov	x29, sp
	sub	sp, sp, x0, lsl #4
	bl	leaf
	mov	sp, x29
	ldp	x29, x30, [sp], #16
	ret
END(variable_frames)

FUNCTION(veneers)
	enter
	bl	far_away
	leave
	ret
END(veneers)

FUNCTION(context_switch)
	enter
	ldr	x1, [x0]
	mov	sp, x1
unproven_on_another_stack:
	leave
	ret
END(context_switch)

FUNCTION(switches)
	enter
	bl	context_switch
	leave
	ret
END(switches)

unproven_in_the_middle:
	leave
	ret

FUNCTION(unproven_without_a_caller)
	bl	halt
END(unproven_without_a_caller)

/* It does not give back what a call destroys, so it is start-up code and no stub. */
FUNCTION(unproven_change_of_mode)
	enter
	bl	leaf
	leave
	msr	elr_el1, x0
	eret
END(unproven_change_of_mode)

.macro each op
	\op	x0, x30, [sp]
	\op	x9, x10, [sp, #16]
	\op	x11, x12, [sp, #32]
	\op	x13, x14, [sp, #48]
	\op	x15, x16, [sp, #64]
	\op	x17, x18, [sp, #80]
.endm

/* It returns the frame to resume. */
FUNCTION(handler)
	mov	x9, #0
	and	x0, x0, #-2
	ret
END(handler)

stub_that_saves_the_pc:
	sub	sp, sp, #112
	each	stp
	mrs	x9, elr_el1
	mrs	x10, spsr_el1
	stp	x9, x10, [sp, #96]
	msr	elr_el1, xzr
	mov	x0, sp
	bl	handler
	mov	sp, x0
	ldp	x9, x10, [sp, #96]
	msr	elr_el1, x9
	msr	spsr_el1, x10
	each	ldp
	add	sp, sp, #112
	eret

stub_that_leaves_the_pc:
	sub	sp, sp, #96
	each	stp
	bl	handler
	each	ldp
	add	sp, sp, #96
	eret

/* As clang -Oz has it: the CFI follows the outlined save, and a tail is shared. */
CFI(outlined_frame)
	sub	sp, sp, #48
	stp	x29, x30, [sp]
	bl	outlined_save
	bl	outlined_prologue
	.cfi_def_cfa x29, 48
	.cfi_offset x29, -48
	.cfi_offset x30, -40
	bl	outlined_call
	sub	sp, sp, x0, lsl #4
	bl	outlined_epilogue
	ldp	x29, x30, [sp]
	b	outlined_end
END_CFI(outlined_frame)

CFI(outlined_prologue)
	mov	x29, sp
	stp	x22, x21, [sp, #16]
	ret
END_CFI(outlined_prologue)

CFI(outlined_save)
	stp	x20, x19, [sp, #32]
	ret
END_CFI(outlined_save)

CFI(outlined_call)
	mov	x19, #77
	b	leaf
END_CFI(outlined_call)

CFI(outlined_epilogue)
	mov	sp, x29
	ldp	x20, x19, [sp, #32]
	ret
END_CFI(outlined_epilogue)

CFI(outlined_end)
	add	sp, sp, #48
	ret
END_CFI(outlined_end)

/*
 * The pad suits the frame of the first call too, as far as the next join. It is reached by no path,
 * since the callee never returns, and so its CFI must be believed.
 */
CFI(landing_pad)
	stp	x29, x30, [sp, #-32]!
	.cfi_def_cfa_offset 32
	.cfi_offset x29, -32
	.cfi_offset x30, -24
	bl	leaf
	str	x19, [sp, #16]
	.cfi_offset x19, -16
	mov	x19, x0
	cbz	x0, 2f
	ldr	x19, [sp, #16]
	.cfi_restore x19
1:	nop
	.cfi_remember_state
	ldp	x29, x30, [sp], #32
	.cfi_def_cfa_offset 0
	ret
	.cfi_restore_state
	.cfi_offset x19, -16
2:	bl	halt
	.cfi_restore x19
the_pad:
	bl	leaf
	b	1b
END_CFI(landing_pad)

FUNCTION(unproven_fatal_trap_entry)
	enter
	mrs	x0, esr_el2
	bl	halt
END(unproven_fatal_trap_entry)

CFI(wrong_epilogue)
	enter
	.cfi_def_cfa_offset 16
	.cfi_offset x30, -8
	mov	x19, x0
false_register:
	bl	leaf
	leave
false_cfa:
	ret
END_CFI(wrong_epilogue)

/* Saved but still live, then found by the frame pointer, then popped: all are true. */
CFI(equivalent_rules)
	stp	x29, x30, [sp, #-16]!
	.cfi_def_cfa_offset 16
	nop
	.cfi_offset x29, -16
	.cfi_offset x30, -8
	mov	x29, sp
	bl	leaf
	nop
	.cfi_def_cfa_register x29
	ldp	x29, x30, [sp], #16
	.cfi_def_cfa sp, 0
	ret
END_CFI(equivalent_rules)

	.section .far, "ax"
FUNCTION(far_away)
	ret
END(far_away)

	.data
	.balign	8
halt_pointer:
	.quad	halt
