/* SPDX-License-Identifier: MIT */
/* Functions with the CFI that clang 19 gives them, which is a prologue's alone, or with none. */
#include <unspool/cfi.h>

#define W UNSPOOL_ADDR_SIZE

.macro prologue
	addi	sp, sp, -32
	.cfi_def_cfa_offset 32
	UNSPOOL_STORE_WORD ra, 32 - W(sp)
	UNSPOOL_STORE_WORD s1, 32 - 2 * W(sp)
	.cfi_offset ra, -W
	.cfi_offset s1, -2 * W
.endm

.macro epilogue
	UNSPOOL_LOAD_WORD ra, 32 - W(sp)
	UNSPOOL_LOAD_WORD s1, 32 - 2 * W(sp)
	addi	sp, sp, 32
.endm

.macro record size, gap
	addi	sp, sp, -\size
	UNSPOOL_STORE_WORD ra, \size - \gap - W(sp)
	UNSPOOL_STORE_WORD s0, \size - \gap - 2 * W(sp)
	addi	s0, sp, \size - \gap
.endm

UNSPOOL_FUNCTION(root)
	UNSPOOL_CFI_OUTERMOST
	nop
	jalr	a0
back:	call	variadic_noreturn
back_from_variadic:
	nop
UNSPOOL_END(root)

UNSPOOL_FUNCTION(stub)
	UNSPOOL_CFI_TRAP(UNSPOOL_REG_MEPC)
	.cfi_def_cfa_offset 16
	UNSPOOL_CFI_SAVED_PC(0)
	UNSPOOL_CFI_SAVED_STATUS(W)
	call	leaf
trap:	mret
UNSPOOL_END(stub)

UNSPOOL_FUNCTION(leaf)
	ret
UNSPOOL_END(leaf)

/* Shrink-wrapped: the blocks at the end run with no frame. */
UNSPOOL_FUNCTION(wrapped)
	beqz	a0, early_return
	beqz	a1, early_trap
	prologue
	beqz	a2, trap_before_call
	call	leaf
wrapped_back:
	beqz	a0, trap_after_call
	call	wrapped
recursion_back:
	epilogue
after_epilogue:
	ret
trap_before_call:
	unimp
trap_after_call:
	unimp
early_return:
	li	a0, 1
	ret
early_trap:
	unimp
UNSPOOL_END(wrapped)

/* What follows the store is unreachable, so the next function does. */
UNSPOOL_FUNCTION(runs_off)
	prologue
last_store:
	sw	zero, 0(zero)
UNSPOOL_END(runs_off)

UNSPOOL_FUNCTION(spinner)
	prologue
	call	leaf
spin:	j	spin
UNSPOOL_END(spinner)

/* Here a block with no frame follows the unreachable point. */
UNSPOOL_FUNCTION(runs_on)
	beqz	a0, 1f
	prologue
	call	leaf
store_before_block:
	sw	zero, 0(zero)
1:	ret
UNSPOOL_END(runs_on)

UNSPOOL_FUNCTION(tail_caller)
	prologue
	jalr	a1
	epilogue
before_tail:
	UNSPOOL_LOAD_WORD a5, 0(a0)
at_tail:
	jr	a5
UNSPOOL_END(tail_caller)

/* cm.push {ra}, -16 and cm.popret, which an older assembler lacks. */
UNSPOOL_FUNCTION(zcmp)
	.half	0xb842
	.cfi_def_cfa_offset 16
	.cfi_offset ra, -W
	call	leaf
zcmp_back:
	.half	0xbe42
UNSPOOL_END(zcmp)

UNSPOOL_FUNCTION(compiled_handler)
	prologue
	UNSPOOL_STORE_WORD t1, 0(sp)
	.cfi_rel_offset t1, 0
	call	leaf
handler_back:
	mret
UNSPOOL_END(compiled_handler)

/* The rest has no CFI. This is a PLT entry, as the psABI gives it. */
plt:	auipc	t3, 1
	UNSPOOL_LOAD_WORD t3, 8(t3)
	jalr	t1, t3
	nop

copy:	lb	a3, 0(a1)
copying:
	sb	a3, 0(a0)
	addi	a2, a2, -1
	bnez	a2, copy
	ret

plain:	record	32, 0
plain_body:
	call	leaf
plain_back:
	UNSPOOL_LOAD_WORD ra, 32 - W(sp)
	addi	sp, sp, 32
	ret

variadic:
	record	96, 32
	call	leaf
variadic_back:
	UNSPOOL_LOAD_WORD ra, 64 - W(sp)
	addi	sp, sp, 96
	ret

variadic_noreturn:
	record	96, 32
	call	leaf
noreturn_back:
	unimp

gcc_leaf:
	addi	sp, sp, -16
	UNSPOOL_STORE_WORD s0, 16 - W(sp)
	addi	s0, sp, 16
gcc_leaf_trap:
	ebreak

switcher:
	mv	sp, a0
	ret
end:
