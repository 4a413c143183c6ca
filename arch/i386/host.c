// SPDX-License-Identifier: MIT
/* What the command knows of i386. */
#include "../../tools/target/host.target.h"

#include "../x86/call.c"
#include "../x86/decode-zydis.c"
#include "host-paging.c"

/* It has no temporaries, since -mregparm passes arguments in all three scratch registers. */
static const struct isa isa = {
	.decode = decode_with_zydis,
	.text = spell,
	.registers = 8,
	.argument = UNSPOOL_REG_EAX,
	.result = UNSPOOL_REG_EAX,
	.callees_pop = true,
	.stack_arguments = true,
	.trap_sp = 2 * UNSPOOL_ADDR_SIZE,
	.short_traps = true,
};

/* ebx, ecx, edx, esi, edi, ebp, eax; ds, es, fs, gs, orig_eax; eip, cs, eflags, esp. */
/* clang-format off */
static const uint16_t core_registers[] = {
	3, 1, 2, 6, 7, 5, 0,
	NOT_TRACKED, NOT_TRACKED, NOT_TRACKED, NOT_TRACKED, NOT_TRACKED,
	8, 41, NOT_TRACKED, 4
};
/* clang-format on */

const struct host TARGET_SYMBOL(host) = {
	.isa = &isa,
	.code_alignment = 1,
	.is_call = ends_in_call,
	/* Five short NOPs, or one of the two long ones that kernels use. */
	.patch_sites = { LAST_BYTES(5, 0x9090909090), LAST_BYTES(5, 0x0000441f0f),
			 LAST_BYTES(5, 0x0026748d3e) },
	CORE_REGISTERS(core_registers, 17),
	.has_wide_cores = true,
	.follow_tables = follow_tables,
	.noted_tables = noted_tables,
};
