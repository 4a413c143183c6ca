// SPDX-License-Identifier: MIT
/* What the command knows of x86_64. */
#include "../../tools/target/host.target.h"

#include "../x86/call.c"
#include "../x86/decode-zydis.c"
#include "host-paging.c"

static const struct isa isa = {
	.decode = decode_with_zydis,
	.text = spell,
	.registers = 16,
	.temporaries = BIT(UNSPOOL_REG_R11),
	.argument = UNSPOOL_REG_RDI,
	.result = UNSPOOL_REG_RAX,
	.red_zone = 128,
	.trap_sp = 2 * UNSPOOL_ADDR_SIZE,
};

/* r15-r12, rbp, rbx, r11-r8, rax, rcx, rdx, rsi, rdi, orig_rax, rip, cs, rflags, rsp. */
static const uint16_t core_registers[] = { 15, 14, 13, 12, 6, 3,	   11, 10, 9,		8,
					   0,  2,  1,  4,  5, NOT_TRACKED, 16, 51, NOT_TRACKED, 7 };

const struct host TARGET_SYMBOL(host) = {
	.isa = &isa,
	.code_alignment = 1,
	.is_call = ends_in_call,
	/* Five short NOPs, or a long one with any displacement. */
	.patch_sites = { LAST_BYTES(5, 0x9090909090), { 0x00ffffffff000000, 0x0000441f0f000000 } },
	CORE_REGISTERS(core_registers, 27),
	.follow_tables = follow_tables,
	.noted_tables = noted_tables,
};
