/* SPDX-License-Identifier: MIT */
/* The few A64 instructions that a walk looks for. */
#ifndef UNSPOOL_AARCH64_CODE_H
#define UNSPOOL_AARCH64_CODE_H

#include "../../core/base/arch.h"
#include "../../core/base/arith.h"

#define INSN_SIZE	 4
#define BRANCH_IMM_BITS	 26
#define IS(insn, family) (((insn) & family##_MASK) == (family))

/* Arm ARM, C4.1. "IP" is x16 or x17, the two registers that a linker may use. */
#define A64_B		     0x14000000
#define A64_B_MASK	     0xfc000000
#define A64_BL		     0x94000000
#define A64_BL_MASK	     0xfc000000
#define A64_BLR		     0xd63f0000 /* and BLRAA, BLRAAZ, BLRAB, BLRABZ */
#define A64_BLR_MASK	     0xfefff000
#define A64_BR_IP	     0xd61f0200
#define A64_BR_IP_MASK	     0xffffffdf
#define A64_RET		     0xd65f03c0
#define A64_BRK		     0xd4200000
#define A64_BRK_MASK	     0xffe0001f
#define A64_UDF		     0x00000000
#define A64_UDF_MASK	     0xffff0000
#define A64_HINT	     0xd503201f /* NOP, BTI, AUTIA1716 and so on */
#define A64_HINT_MASK	     0xfffff01f
#define A64_ADR_IP	     0x10000010 /* and ADRP */
#define A64_ADR_IP_MASK	     0x1f00001e
#define A64_LITERAL_IP	     0x58000010 /* LDR IP, label */
#define A64_LITERAL_IP_MASK  0xff00001e
#define A64_LDR_IP	     0xf9400210 /* LDR IP, [IP, #offset] */
#define A64_LDR_IP_MASK	     0xffc003de
#define A64_ADDI_IP	     0x91000210 /* ADD IP, IP, #offset */
#define A64_ADDI_IP_MASK     0xffc003de
#define A64_ADD_IP	     0x8b110210 /* ADD x16, x16, x17 */
#define A64_ACCESS	     0x39000000 /* a load or store with an unsigned offset */
#define A64_ACCESS_MASK	     0x3b000000
#define A64_CONTROL	     0x14000000 /* any branch, exception or system instruction */
#define A64_CONTROL_MASK     0x1c000000
#define A64_BR		     0xd61f0000
#define A64_BR_MASK	     0xfffffc1f
#define A64_RETA	     0xd65f0bff /* RETAA, RETAB */
#define A64_RETA_MASK	     0xfffffbff
#define A64_ADJUST_SP	     0x910003ff /* ADD or SUB SP, SP, #size */
#define A64_ADJUST_SP_MASK   0xbf8003ff
#define A64_ADD_SP_REG	     0x8b2063ff /* ADD SP, SP, Xm */
#define A64_ADD_SP_REG_MASK  0xffe0ffff
#define A64_PAIR	     0x28000000 /* LDP, STP */
#define A64_PAIR_MASK	     0x3a000000
#define A64_INDEXED	     0x38000400 /* LDR or STR that writes its base back */
#define A64_INDEXED_MASK     0x3b200400
#define A64_LDR		     0xf9400000 /* LDR Xt, [Xn, #offset] */
#define A64_LDR_MASK	     0xffc00000
#define A64_LDR_INDEXED	     0xf8400400
#define A64_LDR_INDEXED_MASK 0xffe00400

#define DATA_REG(insn) ((insn) & 0x1f)
#define PAIR_REG(insn) ((insn) >> 10 & 0x1f)
#define BASE_REG(insn) ((insn) >> 5 & 0x1f)

INLINE bool fetch_insn(const struct unspool_space *space, unspool_addr pc, uint32_t *insn)
{
	return !(pc & (INSN_SIZE - 1)) && unspool_read(space, pc, insn, INSN_SIZE);
}

#endif
