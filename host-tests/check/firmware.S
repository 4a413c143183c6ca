/* SPDX-License-Identifier: MIT */
/* Cortex-M code with faults that harm no trace and, if asked for, some that do. */
#include "../analysis/code/macros.h"

	.syntax	unified
	.cfi_sections .debug_frame

	.section .vectors, "a"
	.word	0x20001000, reset, unhandled, unhandled, task

	.text
	.globl	reset
FUNCTION(reset)
	bl	main
END(reset)

FUNCTION(unhandled)
	b	unhandled
END(unhandled)

CFI(main)
	push	{r4, lr}
	.cfi_def_cfa_offset 8
	.cfi_offset r4, -8
	.cfi_offset lr, -4
	.rept	60
	nop
	.endr
	cbz	r0, 1f
	bl	reuses_a_register
#ifdef HARM
1:	cbz	r1, 1f
	bl	saves_no_lr
#endif
1:	pop	{r4, pc}
END_CFI(main)

CFI(reuses_a_register)
	push	{r3, lr}
	.cfi_def_cfa_offset 8
	.cfi_offset lr, -4
	mov	r5, r0
1:	blx	r5
	b	1b
END_CFI(reuses_a_register)

CFI(task)
1:	blx	r0
	b	1b
END_CFI(task)

#ifdef HARM
CFI(saves_no_lr)
1:	blx	r0
	b	1b
END_CFI(saves_no_lr)

/* Nothing shows how these are entered. */
.macro stub name
	.globl	\name, \name\()_end
\name:
	push	{r0}
	blx	r0
	udf
\name\()_end:
.endm

	stub	first_stub
	stub	second_stub
	stub	an_entry
#endif
