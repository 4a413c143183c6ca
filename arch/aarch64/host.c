// SPDX-License-Identifier: MIT
/* What the command knows of AArch64. */
#include "../../tools/target/host.target.h"

#include "call.c"
#include "decode.c"
#include "host-paging.c"

#define NT_ARM_PAC_MASK 0x406
#define HWCAP_PACA	(1U << 30)

static const struct isa isa = {
	.decode = arch_decode,
	.registers = 32,
	.temporaries = 0x3fe00, /* x9-x17 */
	.reviewed = true,
};

static const char *cfa_name(unsigned opcode)
{
	static const char *const names[] = { "AARCH64_set_ra_state",
					     "AARCH64_negate_ra_state_with_pc",
					     "AARCH64_negate_ra_state" };
	unsigned index = opcode - 0x2b;

	return index < G_N_ELEMENTS(names) ? names[index] : NULL;
}

static const uint16_t core_registers[] = { EIGHT_FROM(0),  EIGHT_FROM(8),  EIGHT_FROM(16),
					   EIGHT_FROM(24), UNSPOOL_REG_PC, UNSPOOL_REG_STATUS };

const struct host TARGET_SYMBOL(host) = {
	.isa = &isa,
	.code_alignment = 4,
	.mapping_symbols = true,
	.is_call = ends_in_call,
	.patch_sites = { LAST_BYTES(4, 0xd503201f) },
	.saves_from_base = true,
	.cfa_name = cfa_name,
	CORE_REGISTERS(core_registers, 34),
	.mask_note = NT_ARM_PAC_MASK,
	.mask_hwcap = HWCAP_PACA,
	.follow_tables = follow_tables,
};
