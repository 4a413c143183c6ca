// SPDX-License-Identifier: MIT
#include "prstatus.h"

#include "../image/elf.h"

/* r15-r12, rbp, rbx, r11-r8, rax, rcx, rdx, rsi, rdi, orig_rax, rip, cs, rflags, rsp. */
static const uint16_t x86_64_numbers[] = { 15, 14, 13, 12, 6, 3,	   11, 10, 9,		8,
					   0,  2,  1,  4,  5, NOT_TRACKED, 16, 51, NOT_TRACKED, 7 };

struct prstatus_layout prstatus_layout(const struct target *target)
{
	bool wide = target->address_size == 8;
	struct prstatus_layout layout = { .at_pid = wide ? 32 : 24,
					  .at_registers = wide ? 112 : 72 };
	uint16_t pc = (uint16_t)target->dwarf_number(target->pc_column);
	uint16_t status = (uint16_t)target->dwarf_number(target->status_column);
	unsigned words;

	for (size_t n = 0; n < G_N_ELEMENTS(layout.numbers); n++)
		layout.numbers[n] = (uint16_t)n;
	switch (target->machine) {
	case EM_X86_64:
		memcpy(layout.numbers, x86_64_numbers, sizeof(x86_64_numbers));
		layout.count = G_N_ELEMENTS(x86_64_numbers);
		words = 27;
		break;
	case EM_AARCH64: /* x0-x30, sp, pc, pstate */
		layout.numbers[33] = status;
		words = layout.count = 34;
		break;
	case EM_ARM: /* r0-r15, xpsr, orig_r0 */
		layout.numbers[16] = status;
		layout.count = 17;
		words = 18;
		break;
	default: /* RISC-V: pc, x1-x31 */
		layout.numbers[0] = pc;
		words = layout.count = 32;
	}
	/* One more for pr_fpvalid. */
	layout.size = layout.at_registers + (words + 1) * target->address_size;
	return layout;
}
