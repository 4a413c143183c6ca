/* SPDX-License-Identifier: MIT */
#include <unspool/cfi.h>

	.arch	armv8.5-a

UNSPOOL_FUNCTION(root)
	UNSPOOL_CFI_OUTERMOST
	blr	x0
back:	blraa	x0, x1
back_from_signed_call:
	braa	x0, x1
after_jump:
	nop
UNSPOOL_END(root)

UNSPOOL_FUNCTION(stub)
	UNSPOOL_CFI_TRAP
	.cfi_def_cfa_offset 16
	UNSPOOL_CFI_SAVED_PC(0)
	UNSPOOL_CFI_SAVED_STATUS(8)
	bl	signer
trap:	UNSPOOL_CFI_FROM_LOWER_LEVEL
	bl	signer
guest_trap:
	eret
UNSPOOL_END(stub)

UNSPOOL_FUNCTION(signer)
	.cfi_b_key_frame
	pacibsp
	.cfi_negate_ra_state
signed:	stp	x29, x30, [sp, #-48]!
	.cfi_def_cfa_offset 48
	.cfi_offset x29, -48
	.cfi_offset x30, -40
	mov	x29, sp
in_frame:
	bl	record
signer_back:
	nop
UNSPOOL_END(signer)

/* The CFA is SP + 16 + 8 * VG, as compilers give it for one vector on the stack. */
UNSPOOL_FUNCTION(vectors)
	.cfi_escape 0x2b, 2, 0x7f /* DW_CFA_AARCH64_set_ra_state */
	.cfi_escape 0x0f, 8, 0x8f, 16, 0x92, 46, 0, 0x38, 0x1e, 0x22
	.cfi_offset x30, -8
	bl	signer
vectors_back:
	nop
UNSPOOL_END(vectors)

/* As clang describes a function at -Oz. */
UNSPOOL_FUNCTION(small)
	sub	sp, sp, #48
mid_prologue:
	stp	x30, x19, [sp, #32]
	.cfi_def_cfa_offset 48
	.cfi_offset x30, -16
	bl	signer
before_epilogue:
	ldp	x30, x19, [sp, #32]
	add	sp, sp, #48
after_epilogue:
	ret
UNSPOOL_END(small)

/* The same with shrink-wrapping: the blocks at the end run with no frame. */
UNSPOOL_FUNCTION(wrapped)
	cbz	x0, early_trap
	cbz	x1, early_load
	stp	x30, x19, [sp, #-16]!
	.cfi_def_cfa_offset 16
	.cfi_offset x30, -16
	bl	signer
wrapped_back:
	brk	#1
early_trap:
	brk	#1
early_udf:
	udf	#0
early_load:
	ldr	x0, [x1]
early_loop:
	b	early_load
UNSPOOL_END(wrapped)

/* The rest has no CFI. These stubs are those of GNU ld and lld. */
plt:	bti	c
	adrp	x16, plt
	ldr	x17, [x16, #24]
	add	x16, x16, #24
	autia1716
	br	x17
plt_end:

long_veneer:
	ldr	x16, 1f
	adr	x17, .
	add	x16, x16, x17
	br	x16
long_veneer_end:
1:	.quad	0

short_veneer:
	b	signer

/* It stands in for a load in the middle of a function. */
erratum_veneer:
	ldr	x0, [x1, #8]
	b	in_frame

switch:	add	x16, x16, x17, lsl #2
switch_jump:
	br	x16

record:	bl	signer
record_back:
	nop
end:
