; SPDX-License-Identifier: MIT
; Interrupt stubs as tutorials write them: labels with no type, no size and no CFI.

extern leaf
global stub_without_code, stub_with_code, stub_that_drops_its_code

section .text

stub_without_code:
	push 0
	push 3
	jmp stub_common

stub_with_code:
	push 14

stub_common:
	push rax
	push rdi
	push rbp
	mov rbp, rsp
	and rsp, -16
	xor eax, eax
	mov rdi, rbp
	call leaf
.restore:
	mov rsp, rbp
	pop rbp
	pop rdi
	pop rax
	add rsp, 16
	iretq

stub_that_drops_its_code:
	add rsp, 8
	iretq
