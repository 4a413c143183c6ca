; SPDX-License-Identifier: MIT
; Entry stubs as hobby kernels write them. NASM emits no CFI, and gives its labels no size.
default rel

global nasm_stub, nasm_stub_end, nasm_odd_stub, nasm_odd_stub_end
extern nasm_handler, nasm_odd_handler, odd_context

section .text

; The frame is struct nasm_frame of stubs.c.
nasm_stub:
	push	rax
	push	rcx
	push	rdx
	push	rsi
	push	rdi
	push	r8
	push	r9
	push	r10
	push	r11
	mov	rdi, rsp
	call	nasm_handler
	pop	r11
	pop	r10
	pop	r9
	pop	r8
	pop	rdi
	pop	rsi
	pop	rdx
	pop	rcx
	pop	rax
	iretq
nasm_stub_end:

; Moves what it needs off the stack, into a struct odd_context. No layout describes that.
nasm_odd_stub:
	pop	qword [odd_context]
	add	rsp, 16
	pop	qword [odd_context + 8]
	mov	[odd_context + 16], rbp
	and	rsp, -16
	xor	ebp, ebp
	call	nasm_odd_handler
	ud2
nasm_odd_stub_end:

section .note.GNU-stack noalloc noexec nowrite progbits
