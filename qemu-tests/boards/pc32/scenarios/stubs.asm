; SPDX-License-Identifier: MIT
; Entry stubs as hobby kernels write them. NASM emits no CFI, and gives its labels no size.
global nasm_stub, nasm_stub_end, nasm_odd_stub, nasm_odd_stub_end
extern nasm_handler, nasm_odd_handler, odd_context

section .text

; The frame is struct nasm_frame of stubs.c. Its first word is the argument, which points at itself.
nasm_stub:
	pusha
	push	ds
	push	es
	lea	eax, [esp - 4]
	push	eax
	call	nasm_handler
	add	esp, 4
	pop	es
	pop	ds
	popa
	iret
nasm_stub_end:

; Moves what it needs off the stack, into a struct odd_context. No layout describes that.
nasm_odd_stub:
	pop	dword [odd_context]
	add	esp, 8
	mov	[odd_context + 4], esp
	mov	[odd_context + 8], ebp
	and	esp, -16
	xor	ebp, ebp
	call	nasm_odd_handler
	ud2
nasm_odd_stub_end:

section .note.GNU-stack noalloc noexec nowrite progbits
