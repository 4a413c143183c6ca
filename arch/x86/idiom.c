// SPDX-License-Identifier: MIT
/* The stubs of x86 compilers and linkers. */
#include "../../core/base/idiom.h"

/* The first two bytes of instructions, and the first byte of others. */
#define X86_JMP_SLOT  0x25ff
#define X86_PUSH_SLOT 0x35ff
#define X86_PAUSE     0x90f3
#define X86_PUSH_IMM  0x68
#define X86_JMP	      0xe9
#define X86_NOP	      0x90
#define X86_RET	      0xc3

INTERNAL enum jump_kind arch_jump_kind(const struct insn *insn, const uint8_t *code)
{
	if (insn->op_count && insn->ops[insn->op_count - 1].reg == UNSPOOL_REG_SP)
		return JUMP_RETURN;
	return halfword_at(code + (*code == 0xf2)) == X86_JMP_SLOT ? JUMP_VENEER : JUMP_ANYWHERE;
}

/*
 * clang's retpoline calls itself, and its CFI does not say so:
 *
 *		call 2f
 *	1:	pause; lfence; jmp 1b; padding to 16 bytes
 *	2:	mov %r11, (%rsp)
 *		ret
 */
static bool ends_retpoline(const uint8_t *code)
{
	const uint8_t *store = *code == X86_RET ? code - (UNSPOOL_ADDR_SIZE == 8 ? 4 : 3) : code;

	return matches(word_at(store + (UNSPOOL_ADDR_SIZE == 8)), 0xffffc7ff, 0xc3240489) &&
	       halfword_at(store - 11) == X86_PAUSE;
}

/* gcc begins a function's CFI after the NOPs of -fpatchable-function-entry. */
static bool is_entry_padding(const uint8_t *code)
{
	return *code == X86_NOP && (code[1] == X86_NOP || code[-1] == X86_NOP);
}

/*
 * A PLT entry that has not been bound yet pushes two words:
 *
 *	entry:	jmp *slot(%rip)		0	first:	push link_map(%rip)	1
 *		push $index		0		jmp *resolver(%rip)	2
 *		jmp first		1
 */
INTERNAL int arch_stub_words(const uint8_t *code, bool described)
{
	if (ends_retpoline(code))
		return 1;
	if (described)
		return -1;
	if (*code == X86_RET || is_entry_padding(code))
		return 0;
	if (halfword_at(code) == X86_JMP_SLOT)
		return halfword_at(code - 6) == X86_PUSH_SLOT ? 2 : 0;
	if (halfword_at(code) == X86_PUSH_SLOT && halfword_at(code + 6) == X86_JMP_SLOT)
		return 1;
	if (*code == X86_PUSH_IMM && halfword_at(code - 6) == X86_JMP_SLOT)
		return 0;
	return *code == X86_JMP && code[-5] == X86_PUSH_IMM &&
			       halfword_at(code - 11) == X86_JMP_SLOT
		       ? 1
		       : -1;
}
