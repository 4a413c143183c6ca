/* SPDX-License-Identifier: MIT */
#include "macros.h"

	.text
	.globl	leaf

FUNCTION(halt)
	jmp	halt
END(halt)

FUNCTION(leaf)
	ret
END(leaf)

/* The data reads as "ret", which suits the frame on entry, and as "pop %rbp". */
CFI(data_in_code)
	push	%rbx
	.cfi_def_cfa_offset 16
	.cfi_offset rbx, -16
	jmp	1f
	.byte	0xc3, 0x5d, 0x5d, 0xc3
1:	pop	%rbx
	.cfi_def_cfa_offset 8
	ret
END_CFI(data_in_code)

/* No case returns, so only reading the tables can find them. */
FUNCTION(jump_tables)
	push	%rbx
	cmp	$1, %edi
	ja	2f
	lea	.Lrelative(%rip), %rdx
	mov	%edi, %edi
	movslq	(%rdx, %rdi, 4), %rax
	add	%rdx, %rax
	jmp	*%rax
1:	sub	$16, %rsp
	call	halt
2:	and	$1, %edi
	jmp	*.Labsolute(, %rdi, 8)
3:	sub	$32, %rsp
	call	halt
4:	sub	$48, %rsp
	call	halt
END(jump_tables)
	.section .rodata
.Lrelative:
	.long	1b - .Lrelative, 2b - .Lrelative
.Labsolute:
	.quad	3b, 4b
	.text

FUNCTION(computed_goto)
	push	%rbx
	lea	1f(, %rdi, 2), %rbx
	jmp	*%rbx
1:	.rept	4
	inc	%eax
	.endr
	call	leaf
	pop	%rbx
	ret
END(computed_goto)

FUNCTION(tail_calls)
	test	%edi, %edi
	jz	leaf
	push	%rbx
	call	leaf
	pop	%rbx
	jmp	never_returns
END(tail_calls)

FUNCTION(never_returns)
	push	%rax
	pop	%rax
	jmp	halt
END(never_returns)

/* Nothing shows that the callee never returns, but the block after the call has another frame. */
FUNCTION(noreturn_calls)
	test	%edi, %edi
	jnz	2f
	push	%rbx
	call	*halt_pointer
	.balign	16
1:	ret
2:	sub	$24, %rsp
	call	leaf
	add	$24, %rsp
	jmp	1b
END(noreturn_calls)

FUNCTION(cold_parts)
	push	%rbx
	cmp	$1, %edi
	je	cold_parts.cold
	ja	2f
1:	pop	%rbx
	ret
END(cold_parts)

FUNCTION(cold_parts.cold)
	call	leaf
	jmp	1b
2:	call	halt
END(cold_parts.cold)

FUNCTION(outlined_code)
	push	%rbx
	call	leaf
	jmp	outlined_tail
END(outlined_code)

FUNCTION(outlined_tail)
	pop	%rbx
	ret
END(outlined_tail)

FUNCTION(variable_frames)
	push	%rbp
	mov	%rsp, %rbp
	shl	$4, %rdi
	sub	%rdi, %rsp
	call	leaf
	leave
	ret
END(variable_frames)

FUNCTION(realigned_frame)
	lea	8(%rsp), %r10
	and	$-64, %rsp
	push	-8(%r10)
	push	%rbp
	mov	%rsp, %rbp
	push	%r10
	push	%rbx
	xor	%ebx, %ebx
	xor	%r10d, %r10d
	call	leaf
	pop	%rbx
	pop	%r10
	pop	%rbp
	lea	-8(%r10), %rsp
	ret
END(realigned_frame)

FUNCTION(probed_frame)
	lea	-0x3000(%rsp), %r11
1:	sub	$0x1000, %rsp
	orq	$0, (%rsp)
	cmp	%r11, %rsp
	jne	1b
	call	leaf
	add	$0x3000, %rsp
	ret
END(probed_frame)

FUNCTION(red_zone)
	mov	%rbx, -8(%rsp)
	xor	%ebx, %ebx
	mov	-8(%rsp), %rbx
	ret
END(red_zone)

FUNCTION(subroutines)
	push	%rbx
	call	local_subroutine
	call	local_subroutine
	call	long_fragment
	pop	%rbx
	ret
local_subroutine:
	ret
END(subroutines)

FUNCTION(long_fragment)
	sub	$64, %rsp
	.rept	300
	inc	%ebx
	.endr
	add	$64, %rsp
	ret
END(long_fragment)

FUNCTION(retpolines)
	push	%rbx
	mov	leaf_pointer, %rax
	call	retpoline
	pop	%rbx
	ret
END(retpolines)

FUNCTION(retpoline)
	call	2f
1:	pause
	jmp	1b
2:	mov	%rax, (%rsp)
	ret
END(retpoline)

/* It returns the frame to resume. */
FUNCTION(handler)
	mov	%rdi, %rax
	and	$-2, %rax
	ret
END(handler)

stub_that_resumes_another_frame:
	push	%rax
	push	%rdi
	mov	%rsp, %rdi
	call	handler
	mov	%rax, %rsp
	pop	%rdi
	pop	%rax
	iretq

/* Its jump lands on a byte of the mov that reads as "push %rax", as a stale table's might. */
FUNCTION(enters_an_instruction)
	sub	$64, %rsp
	jmp	entered_midway + 1
END(enters_an_instruction)

CFI(entered_midway)
	mov	$0xfeeb5050, %eax
	ret
END_CFI(entered_midway)

/* The index is never 1 here, and the item after the table's end belongs to another function. */
FUNCTION(reads_past_its_table)
	push	%rbx
	mov	$1, %eax
	jmp	*2f(, %rax, 8)
1:	pop	%rbx
	ret
END(reads_past_its_table)

	.pushsection .rodata
2:	.quad	1b, .Lanother_functions_case
	.popsection

CFI(owns_a_case)
	ret
.Lanother_functions_case:
	jmp	.Lanother_functions_case
END_CFI(owns_a_case)

/* It is called, and also jumped to with a frame, as gcc's thunk for a computed goto is. */
CFI(shared_thunk)
	jmp	*%rax
END_CFI(shared_thunk)

FUNCTION(uses_the_shared_thunk)
	call	enters_an_instruction_unless_zero
	push	%rbx
	call	shared_thunk
	jmp	shared_thunk
END(uses_the_shared_thunk)

FUNCTION(enters_an_instruction_unless_zero)
	test	%edi, %edi
	jz	1f
	call	reads_past_its_table
	call	enters_an_instruction
1:	ret
END(enters_an_instruction_unless_zero)

FUNCTION(context_switch)
	push	%rbx
	mov	(%rdi), %rsp
unproven_on_another_stack:
	pop	%rbx
	ret
END(context_switch)

FUNCTION(calls_the_tables)
	call	jump_tables
END(calls_the_tables)

FUNCTION(switches)
	call	uses_the_shared_thunk
	call	context_switch
	ret
END(switches)

unproven_in_the_middle:
	pop	%rbx
	ret

FUNCTION(unproven_without_a_caller)
	push	$0
	call	halt
END(unproven_without_a_caller)

FUNCTION(pushes_for_its_caller)
	pop	%rax
	push	%rdi
	test	%edi, %edi
	jz	1f
	inc	%edi
1:	jmp	*%rax
END(pushes_for_its_caller)

FUNCTION(has_its_sp_moved)
	test	%esi, %esi
	jz	1f
	call	pushes_for_its_caller
unproven_after_a_callee_moves_sp:
	call	halt
1:	ret
END(has_its_sp_moved)

CFI(wrong_epilogue)
	pushf
false_cfa:
	pop	%rax
	ret
END_CFI(wrong_epilogue)

/* Saved but still live, then found by the frame pointer, then popped: all are true. */
CFI(equivalent_rules)
	push	%rbp
	.cfi_def_cfa_offset 16
	nop
	.cfi_offset rbp, -16
	mov	%rsp, %rbp
	call	leaf
	nop
	.cfi_def_cfa_register rbp
	pop	%rbp
	.cfi_def_cfa rsp, 8
	ret
END_CFI(equivalent_rules)

	.data
halt_pointer:
	.quad	halt
leaf_pointer:
	.quad	leaf
