// SPDX-License-Identifier: MIT
/* What the command knows of Cortex-M. */
#include "../../tools/target/host.target.h"

#include "call.c"
#include "../arm/decode-thumb.c"
#include "../arm/decode-thumb32.c"
#include "../arm/host-profile.c"
#include "decode.c"

static const char *other_processor(const struct elf_file *elf)
{
	switch (arm_profile(elf)) {
	case 'A':
		return "32-bit Arm, A profile";
	case 'R':
		return "32-bit Arm, R profile";
	case 'S':
		return "32-bit Arm, older than Armv7";
	default:
		return NULL;
	}
}

static const struct isa isa = {
	.decode = arch_decode,
	.registers = ARM_PC,
	.thumb = true,
	.reviewed = true,
};

/* After these comes orig_r0. */
static const uint16_t core_registers[] = { EIGHT_FROM(0), EIGHT_FROM(8), UNSPOOL_REG_XPSR };

#define REG(name) "<reg name=\"" #name "\" bitsize=\"32\"/>"

/* Without this, GDB would not know an exception frame. */
/* clang-format off */
static const char gdb_description[] =
	"<target><architecture>arm</architecture><feature name=\"org.gnu.gdb.arm.m-profile\">"
	REG(r0) REG(r1) REG(r2) REG(r3) REG(r4) REG(r5) REG(r6) REG(r7) REG(r8) REG(r9) REG(r10)
	REG(r11) REG(r12) REG(sp) REG(lr) REG(pc) REG(xpsr)
	"</feature></target>";
/* clang-format on */

const struct host TARGET_SYMBOL(host) = {
	.other_processor = other_processor,
	.isa = &isa,
	.code_alignment = 2,
	.mode_bits = 1,
	.mapping_symbols = true,
	.is_call = ends_in_call,
	.patch_sites = { LAST_BYTES(4, 0x8000f3af), LAST_BYTES(2, 0xbf00), LAST_BYTES(2, 0x46c0) },
	CORE_REGISTERS(core_registers, 18),
	.running_status = UNSPOOL_ARCH_STATUS_RUNS,
	.gdb_description = gdb_description,
};
