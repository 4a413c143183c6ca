// SPDX-License-Identifier: MIT
/* What the command knows of RV32 and RV64. */
#include "../../tools/target/host.target.h"

#include "call.c"
#include "decode-compressed.c"
#include "decode.c"
#include "host-paging.c"

#define RISCV_ISA(which)                                     \
	[which] = { .decode = arch_decode,                   \
		    .variant = (which),                      \
		    .registers = 32,                         \
		    .temporaries = 0xf00000e0 /* t0-t6 */,   \
		    .argument = UNSPOOL_REG_A0,              \
		    .result = UNSPOOL_REG_A0,                \
		    .global = UNSPOOL_GLOBAL | 1 /* zero */, \
		    .reviewed = true }

/* The attributes list an image's extensions, in a string such as "rv32i2p1_zca1p0_zcmp1p0". */
static const struct isa *choose_isa(const struct elf_file *elf)
{
	static const struct isa isas[] = { RISCV_ISA(RV_WITH_DOUBLES), RISCV_ISA(RV_WITH_ZCMP) };
	struct elf_section attributes;

	if (elf_section_named(elf, ".riscv.attributes", &attributes))
		for (uint64_t at = 0; at + 5 <= attributes.size; at++)
			if (!memcmp(attributes.bytes + at, "_zcmp", 5) ||
			    !memcmp(attributes.bytes + at, "_zcmt", 5))
				return &isas[RV_WITH_ZCMP];
	return &isas[RV_WITH_DOUBLES];
}

/* The PC takes the place of x0. */
static const uint16_t core_registers[] = {
	UNSPOOL_REG_PC, 1, 2, 3, 4, 5, 6, 7, EIGHT_FROM(8), EIGHT_FROM(16), EIGHT_FROM(24)
};

const struct host TARGET_SYMBOL(host) = {
	.choose_isa = choose_isa,
	.code_alignment = 2,
	.mapping_symbols = true,
	.is_call = ends_in_call,
	.patch_sites = { LAST_BYTES(4, 0x00000013), LAST_BYTES(2, 0x0001) },
	CORE_REGISTERS(core_registers, 32),
	.follow_tables = follow_tables,
};
