/* SPDX-License-Identifier: MIT */
#include "macros.h"

#if __riscv_xlen == 64
#define LOAD  ld
#define STORE sd
#else
#define LOAD  lw
#define STORE sw
#endif

.macro enter size=16
	addi	sp, sp, -\size
	STORE	ra, 8(sp)
	STORE	s0, 0(sp)
.endm

.macro leave size=16
	LOAD	ra, 8(sp)
	LOAD	s0, 0(sp)
	addi	sp, sp, \size
.endm

	.text

FUNCTION(halt)
	j	halt
END(halt)

FUNCTION(leaf)
	ret
END(leaf)

/* The data reads as "addi sp, sp, 16" and "ret". */
FUNCTION(data_in_code)
	enter
	lui	s0, 1
	sub	sp, sp, s0
	call	leaf
	j	1f
	.word	0x80820141
1:	add	sp, sp, s0
	leave
	ret
END(data_in_code)

/* No case returns, so only reading the table can find them. */
FUNCTION(jump_tables)
	enter
	li	a1, 2
	bgtu	a0, a1, 3f
	lla	a1, 0f
	slli	a0, a0, 2
	add	a0, a0, a1
	lw	a0, (a0)
	add	a0, a0, a1
	jr	a0
1:	addi	sp, sp, -16
	call	halt
2:	addi	sp, sp, -32
	call	halt
3:	leave
	ret
END(jump_tables)
	.section .rodata
	.balign	4
0:	.word	1b - 0b, 2b - 0b, 3b - 0b
	.text

FUNCTION(computed_goto)
	enter
	lla	s0, 1f
	slli	a0, a0, 2
	add	s0, s0, a0
	jr	s0
	.option	push
	.option	norvc
1:	.rept	4
	addi	a0, a0, 1
	.endr
	.option	pop
	call	leaf
	leave
	ret
END(computed_goto)

FUNCTION(tail_calls)
	beqz	a0, 1f
	enter
	call	leaf
	leave
	tail	never_returns
1:	tail	leaf
END(tail_calls)

FUNCTION(never_returns)
	addi	sp, sp, -16
	addi	sp, sp, 16
	tail	halt
END(never_returns)

/* Nothing shows that the callee never returns, but the block after the call has another frame. */
FUNCTION(noreturn_calls)
	bnez	a0, 2f
	enter
	LOAD	a1, halt_pointer
	jalr	a1
1:	ret
2:	enter	32
	call	leaf
	leave	32
	j	1b
END(noreturn_calls)

FUNCTION(cold_parts)
	enter
	beqz	a0, cold_parts.cold
	addi	a0, a0, -1
	beqz	a0, 2f
1:	leave
	ret
END(cold_parts)

FUNCTION(cold_parts.cold)
	call	leaf
	j	1b
2:	call	halt
END(cold_parts.cold)

FUNCTION(outlined_code)
	enter
	jal	t0, outlined_middle
	j	outlined_tail
END(outlined_code)

FUNCTION(outlined_middle)
	addi	a1, a0, 1
	jr	t0
END(outlined_middle)

FUNCTION(outlined_tail)
	leave
	ret
END(outlined_tail)

/* libgcc's entries for different counts share their last instructions. */
.macro saving count, next
FUNCTION(saves_\count)
	call	t0, __riscv_save_\count
	li	s0, 0
	call	\next
	tail	__riscv_restore_\count
END(saves_\count)
.endm
	saving	12, saves_9
	saving	9, saves_5
	saving	5, saves_3
	saving	3, saves_1
	saving	1, leaf

FUNCTION(link_in_a_temporary)
	mv	t0, ra
	call	keeps_temporaries
	jr	t0
END(link_in_a_temporary)

FUNCTION(keeps_temporaries)
	beqz	a0, 1f
	addi	a0, a0, 1
1:	ret
END(keeps_temporaries)

FUNCTION(variable_frames)
	enter
	addi	s0, sp, 16
	slli	a0, a0, 4
	sub	sp, sp, a0
	call	leaf
	addi	sp, s0, -16
	leave
	ret
END(variable_frames)

FUNCTION(context_switch)
	STORE	ra, 0(a0)
	STORE	sp, 8(a0)
	mv	t0, sp
	mv	t1, ra
	LOAD	ra, 0(a1)
	LOAD	sp, 8(a1)
unproven_on_another_stack:
	ret
END(context_switch)

FUNCTION(switches)
	enter
	call	context_switch
	leave
	ret
END(switches)

unproven_in_the_middle:
	leave
	ret

FUNCTION(unproven_without_a_caller)
	call	halt
END(unproven_without_a_caller)

/* It does not give back what a call destroys, so it is start-up code and no stub. */
FUNCTION(unproven_change_of_mode)
	enter
	call	leaf
	leave
	csrw	mepc, a0
	mret
END(unproven_change_of_mode)

.macro each op, base
	.set	at, 0
	.irp	reg, ra, t1, t2, t3, t4, t5, t6, s1, a1, a0
	\op	\reg, at(\base)
	.set	at, at + 8
	.endr
.endm

/* It destroys scratch registers, and returns the frame to resume. */
FUNCTION(handler)
	.irp	reg, t0, t1, t2, t3, t4, t5, t6, a1
	li	\reg, 0
	.endr
	mv	a1, a0
	andi	a0, a0, -2
	ret
END(handler)

stub_that_saves_the_pc:
	addi	sp, sp, -112
	each	STORE, sp
	STORE	t0, 80(sp)
	csrr	t0, mepc
	STORE	t0, 88(sp)
	csrr	t0, mstatus
	STORE	t0, 96(sp)
	csrw	mepc, zero
	call	handler
	LOAD	t0, 96(sp)
	csrw	mstatus, t0
	LOAD	t0, 88(sp)
	csrw	mepc, t0
	LOAD	t0, 80(sp)
	each	LOAD, sp
	addi	sp, sp, 112
	mret

stub_that_leaves_the_pc:
	addi	sp, sp, -96
	each	STORE, sp
	STORE	t0, 80(sp)
	STORE	sp, 88(sp)
	call	handler
	LOAD	sp, 88(sp)
	LOAD	t0, 80(sp)
	each	LOAD, sp
	addi	sp, sp, 96
	mret

/* It hides SP on the way in, and leaves by the frame that its handler returns. */
hidden_stub:
	csrw	mscratch, t0
	xori	t0, sp, 1
	xori	t0, t0, 1
	STORE	t0, -16(t0)
	addi	sp, t0, -112
	csrr	t0, mscratch
	each	STORE, sp
	STORE	t0, 80(sp)
	csrr	t0, mepc
	STORE	t0, 88(sp)
	csrw	mepc, zero
	mv	a0, sp
hidden_call:
	call	handler
	LOAD	t0, 88(a0)
	csrw	mepc, t0
	LOAD	t0, 80(a0)
	LOAD	sp, 96(a0)
	each	LOAD, a0
	mret

/* clang -Oz leaves out all but the last of the CFI for an outlined prologue. */
CFI(outlined_frame)
	jal	t0, outlined_prologue
	.cfi_offset ra, -8
	.cfi_offset s0, -16
	andi	a0, a0, 3
	slli	a0, a0, 4
	sub	sp, sp, a0
	call	leaf
	jal	t0, outlined_epilogue
	ret
END_CFI(outlined_frame)

/* The first target ends in another such goto, and never comes to a return by itself. */
FUNCTION(goto_to_outlined_code)
	enter
	la	a1, 3f
	LOAD	a2, 0(a1)
	jr	a2
1:	jal	t0, outlined_step
	jr	a2
2:	leave
	ret
END(goto_to_outlined_code)

	.pushsection .data
	.balign	8
3:	.dc.a	1b, 2b
	.popsection

CFI(outlined_step)
	LOAD	a2, (__riscv_xlen / 8)(a1)
	jr	t0
END_CFI(outlined_step)

CFI(outlined_prologue)
	addi	sp, sp, -16
	STORE	ra, 8(sp)
	STORE	s0, 0(sp)
	addi	s0, sp, 16
	jr	t0
END_CFI(outlined_prologue)

CFI(outlined_epilogue)
	addi	sp, s0, -16
	leave
	jr	t0
END_CFI(outlined_epilogue)

FUNCTION(unproven_fatal_trap_entry)
	enter	32
	STORE	t1, 16(sp)
	call	halt
END(unproven_fatal_trap_entry)

FUNCTION(unproven_trap_entry_that_saves_little)
	enter
	csrr	a0, mcause
	call	halt
END(unproven_trap_entry_that_saves_little)

CFI(wrong_epilogue)
	addi	sp, sp, -16
	.cfi_def_cfa_offset 16
	STORE	ra, 8(sp)
	.cfi_offset ra, -8
	call	leaf
	LOAD	ra, 8(sp)
	addi	sp, sp, 16
false_cfa:
	ret
END_CFI(wrong_epilogue)

/* Saved but still live, then found by the frame pointer, then popped: all are true. */
CFI(equivalent_rules)
	addi	sp, sp, -16
	.cfi_def_cfa_offset 16
	STORE	ra, 8(sp)
	STORE	s0, 0(sp)
	.cfi_offset ra, -8
	.cfi_offset s0, -16
	addi	s0, sp, 16
	call	leaf
	nop
	.cfi_def_cfa s0, 0
	nop
	.cfi_def_cfa sp, 16
	leave
	.cfi_def_cfa_offset 0
	ret
END_CFI(equivalent_rules)

	.data
	.balign	8
halt_pointer:
	.dc.a	halt
