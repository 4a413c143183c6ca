/* SPDX-License-Identifier: MIT */
/* x86_64 code of the kinds that only assembly has. */
#define FUNCTION(name) .globl name; .type name, @function; name:
#define END(name)      .size name, . - name

	.text
FUNCTION(trap_entry)
	.cfi_startproc
	.cfi_signal_frame
	.cfi_escape 0x0f, 3, 0x77, 24, 0x06	/* CFA: DW_OP_breg7 24; DW_OP_deref */
	.cfi_escape 0x10, 16, 2, 0x77, 0	/* rip: at DW_OP_breg7 0 */
	.cfi_register %rbx, %r12
	iretq
	.cfi_endproc
END(trap_entry)

	.fill	200, 1, 0xcc

	.globl	bare_label
bare_label:
	.cfi_startproc
	nop
local_label:
	nop
	ret
	.cfi_endproc

FUNCTION(_ZN6kernel5Timer4tickEi)
	.cfi_startproc
	ret
	.cfi_endproc
END(_ZN6kernel5Timer4tickEi)

FUNCTION(_ZN6kernel5Timer4tickEi.cold)
	.cfi_startproc
	ret
	.cfi_endproc
END(_ZN6kernel5Timer4tickEi.cold)

FUNCTION(_ZN4core9panicking9panic_fmt17h0123456789abcdefE)
	.cfi_startproc
	ret
	.cfi_endproc
END(_ZN4core9panicking9panic_fmt17h0123456789abcdefE)

#ifdef FAULTS
FUNCTION(unannotated)
	push	%rbx
	call	leaf
	pop	%rbx
	ret
END(unannotated)

FUNCTION(miscounted)
	.cfi_startproc
	sub	$24, %rsp
	.cfi_adjust_cfa_offset 8
	call	leaf
	add	$24, %rsp
	.cfi_adjust_cfa_offset -8
	ret
	.cfi_endproc
END(miscounted)
#endif

	.section .note.GNU-stack, "", @progbits
