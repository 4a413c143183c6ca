/* SPDX-License-Identifier: MIT */
/* What the files of ../x86 need to know of 64-bit mode. Assembly may include this. */
#ifndef WIDTH_H
#define WIDTH_H

/* Fields of the frames of <unspool/trap.h>, and words for inline assembly. */
#define IP	       rip
#define FLAGS	       rflags
#define BP	       rbp
#define BX	       rbx
#define TRAP_SP(frame) ((frame)->hardware.rsp)
#define SP_NAME	       "%%rsp"
#define BP_NAME	       "%%rbp"
#define IRET	       "iretq"

#define PC_HAS_IST	 1 /* NMIs and debug traps have stacks of their own */
#define PC_TRAP_BASE	 0 /* trap_entry has its frame at SP */
#define NASM_SAVED_WORDS 9

#define PC_LAYOUT_SIZE(type) 0 /* a slot gives the interrupted SP */

/* Room for so many frames of 16 bytes. */
#define BOARD_OVERFLOW_FRAMES 100000
#define DEEP_STACK_PAGES      392

#define BOARD_WILD_CODE	  0x5a5a5a5a5a50
#define BOARD_CAUSE_STORE "page fault, write to 0x0000000000000010"

/* clang-format off */
#define PC_OTHER_SAVED_REGS \
	UNSPOOL_REG_RBX, UNSPOOL_REG_R12, UNSPOOL_REG_R13, UNSPOOL_REG_R14, UNSPOOL_REG_R15
#define PC_OTHER_SAVED(frame) (frame)->rbx, (frame)->r12, (frame)->r13, (frame)->r14, (frame)->r15
#define PC_REALIGNING_SLOTS(OFFSET) { UNSPOOL_REG_R10, OFFSET(r10) }, { UNSPOOL_REG_R13, OFFSET(r13) }
#define PC_EACH_REGISTER(X) \
	X(RAX, rax); X(RDX, rdx); X(RCX, rcx); X(RBX, rbx); X(RSI, rsi); X(RDI, rdi); \
	X(RBP, rbp); X(R8, r8); X(R9, r9); X(R10, r10); X(R11, r11); X(R12, r12); \
	X(R13, r13); X(R14, r14); X(R15, r15)
/* clang-format on */

#endif
