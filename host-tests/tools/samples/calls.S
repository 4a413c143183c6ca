/* SPDX-License-Identifier: MIT */
/*
 * Each kind of call, and of NOP that a kernel makes into one, ends at a label called return_N. A
 * plain call with another rule follows closely, so a map that overlooks the first gives it that rule.
 */
#if defined(__x86_64__)
#define SAVE_RETURN
#define PLAIN_CALL call *%rax
#define KINDS                                                                            \
	"call .", "call *%r11", "call *8(%rax, %rcx, 8)", "call *0(%rip)", ".fill 5, 1, 0x90", \
		".byte 0x0f, 0x1f, 0x44, 0, 0", ".byte 0x0f, 0x1f, 0x44, 0, 8"
#elif defined(__aarch64__)
#define SAVE_RETURN .cfi_offset x30, -8
#define PLAIN_CALL  blr x0
#define KINDS	    "bl .", "blr x9", "blraa x1, x2", "blrabz x1", "nop"
#elif defined(__riscv)
#define SAVE_RETURN .cfi_offset ra, -4
#define PLAIN_CALL  c.jalr a0
#define KINDS	    "jal ra, .", "jalr ra, 8(a0)", "c.jal .", "c.jalr t1", "cm.jalt 32", "c.nop", ".word 0x13"
#else
	.syntax	unified
#define SAVE_RETURN .cfi_offset lr, -4
#define PLAIN_CALL  blx r0
#define KINDS	    "bl .", "blx r9", "nop.w", "nop", "mov r8, r8"
#endif

.macro pair call:vararg
	.balign	256
	.cfi_startproc
	.cfi_def_cfa_offset 32
	SAVE_RETURN
	\call
return_\@:
	.fill	4, 1, 0
	.cfi_def_cfa_offset 48
	PLAIN_CALL
	.cfi_endproc
.endm

	.cfi_sections .debug_frame
	.globl	_start
_start:
.irp kind, KINDS
	pair	\kind
.endr
