/* SPDX-License-Identifier: MIT */
/* What the files of ../x86 need to know of 32-bit mode. Assembly may include this. */
#ifndef WIDTH_H
#define WIDTH_H

/* Fields of the frames of <unspool/trap.h>, and words for inline assembly. */
#define IP	       eip
#define FLAGS	       eflags
#define BP	       ebp
#define BX	       ebx
#define TRAP_SP(frame) ((uintptr_t)&(frame)->hardware.esp) /* from ring 0 */
#define SP_NAME	       "%%esp"
#define BP_NAME	       "%%ebp"
#define IRET	       "iretl"

#define PC_HAS_IST	 0
#define PC_TRAP_BASE	 UNSPOOL_REG_EBP /* trap_entry has its frame there */
#define NASM_SAVED_WORDS 11

#define PC_LAYOUT_SIZE(type) (offsetof(type, hardware) + UNSPOOL_HARDWARE_SIZE)

/* Room for so many frames of 48 bytes. */
#define BOARD_OVERFLOW_FRAMES 5000
#define DEEP_STACK_PAGES      64

#define BOARD_WILD_CODE	  0x5a5a5a50
#define BOARD_CAUSE_STORE "page fault, write to 0x00000010"

/* clang-format off */
#define PC_OTHER_SAVED_REGS   UNSPOOL_REG_EBX, UNSPOOL_REG_ESI, UNSPOOL_REG_EDI
#define PC_OTHER_SAVED(frame) (frame)->ebx, (frame)->esi, (frame)->edi
#define PC_REALIGNING_SLOTS(OFFSET) { UNSPOOL_REG_ECX, OFFSET(ecx) }, { UNSPOOL_REG_EDI, OFFSET(edi) }
#define PC_EACH_REGISTER(X) \
	X(EAX, eax); X(ECX, ecx); X(EDX, edx); X(EBX, ebx); X(EBP, ebp); X(ESI, esi); X(EDI, edi)
/* clang-format on */

#endif
