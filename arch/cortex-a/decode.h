/* SPDX-License-Identifier: MIT */
/* What the decoders of A32 and Thumb share in the A and R profiles. */
#ifndef UNSPOOL_CORTEX_A_DECODE_H
#define UNSPOOL_CORTEX_A_DECODE_H

#include "../arm/decode.h"

#define ARM_SCRATCH (0xfU | 1U << ARM_IP)

/* Another mode has its own SP and LR. */
INLINE void change_mode(struct insn *insn)
{
	insn->clobbers |= 1U << ARM_SP | 1U << ARM_LR;
}

INLINE void return_from_exception(struct insn *insn)
{
	return_from_trap(insn, UNSPOOL_REG_BANKED_LR);
}

/* VLD1 to VST4, which have the same fields in both sets. An Rm of PC writes nothing back. */
INLINE void vector_structures(uint32_t word, struct insn *insn)
{
	if (RM(word) != ARM_PC)
		clobber(insn, RN(word));
}

INTERNAL void a32_decode(uint32_t word, struct insn *insn);

#endif
