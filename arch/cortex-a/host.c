// SPDX-License-Identifier: MIT
/* What the command knows of Cortex-A and Cortex-R. */
#include "../../tools/target/host.target.h"

#include "../arm/decode-thumb.c"
#include "../arm/decode-thumb32.c"
#include "../arm/host-profile.c"
#include "call.c"
#include "decode-a32.c"
#include "decode.c"

static const char *other_processor(const struct elf_file *elf)
{
	unsigned profile = arm_profile(elf);

	if (profile == 'A' || profile == 'R' ||
	    (profile == 'S' && arm_attribute(elf, TAG_CPU_ARCH) >= ARCH_V7))
		return NULL;
	return profile == 'S' ? "32-bit Arm, older than Armv7" : "32-bit Arm, M profile";
}

#define ISA(set)                 \
	{ .decode = arch_decode, \
	  .variant = (set),      \
	  .variants = sets,      \
	  .registers = ARM_PC,   \
	  .thumb = true,         \
	  .reviewed = true }

static const struct isa sets[VARIANTS] = { ISA(VARIANT_THUMB), ISA(VARIANT_A32),
					   ISA(VARIANT_UNKNOWN) };

/* After these comes orig_r0. */
static const uint16_t core_registers[] = { EIGHT_FROM(0), EIGHT_FROM(8), UNSPOOL_REG_CPSR };

const struct host TARGET_SYMBOL(host) = {
	.other_processor = other_processor,
	.isa = sets,
	.code_alignment = 2,
	.mode_bits = 1,
	.mapping_symbols = true,
	.is_call = ends_in_call,
	.patch_sites = { LAST_BYTES(4, A32_NOP), LAST_BYTES(4, A32_OLD_NOP),
			 LAST_BYTES(4, 0x8000f3af) },
	CORE_REGISTERS(core_registers, 18),
	.thumb_status = UNSPOOL_CPSR_THUMB,
};
