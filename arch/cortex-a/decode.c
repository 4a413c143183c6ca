// SPDX-License-Identifier: MIT
/* The Thumb encodings that the M profile lacks: Armv7-A and Armv7-R Reference Manual, A6.3. */
#include "a32-call.h"
#include "decode.h"

/* BLX has the offset of a BL, and counts it from an aligned PC. */
static void t32_call_a32(uint32_t word, struct insn *insn)
{
	thumb_wide(word | 1U << 12, insn);
	insn->target -= insn->address & 2;
	insn->interworks = true;
}

static void a_wide(uint32_t word, struct insn *insn)
{
	if (matches(word, 0xf800d001, 0xf000c000)) {
		t32_call_a32(word, insn);
	} else if (matches(word, 0xffe0d000, 0xf3808000)) { /* MSR */
		INSN_NOTE(insn, sets_flags, true);
		if (matches(word, 0x00100120, 0x00000100))
			change_mode(insn);
	} else if (matches(word, 0xffe0d000, 0xf3e08000)) { /* MRS */
		clobber(insn, RD(word));
	} else if (matches(word, 0xfff0d000, 0xf3a08000) && bits(word, 10, 8)) { /* CPS */
		if (bit(word, 8))
			change_mode(insn);
	} else if (matches(word, 0xfff0d000, 0xf3d08000)) { /* SUBS PC, LR */
		return_from_exception(insn);
	} else if (matches(word, 0xffe0f000, 0xf7e08000)) { /* HVC, SMC */
		insn->flow = FLOW_PAUSE;
		insn->clobbers = ARM_SCRATCH;
	} else if (matches(word, 0xfe400000, 0xe8000000) && PRE_INDEXED(word) == UPWARD(word)) {
		if (LOADS(word)) /* RFE */
			return_from_exception(insn);
		else /* SRS */
			clobber(insn, ARM_SP);
	} else if (matches(word, 0xff100000, 0xf9000000)) {
		vector_structures(word, insn);
	} else if (!matches(word, 0xef000000, 0xef000000)) { /* all but Advanced SIMD arithmetic */
		thumb_wide(word, insn);
		insn->interworks = insn->via == ARM_PC;
	}
}

/* The analysis takes "mov lr, pc" and the jump after it as one call. */
static bool a32_call_by_jump(const uint8_t *bytes, size_t size, struct insn *insn)
{
	uint32_t jump = INSN_COMPLETE && size >= 8 ? word_at(bytes + 4) : 0;

	if (word_at(bytes) != A32_MOV_LR_PC ||
	    (jump >> 24 != 0xea && !matches(jump, 0xfffffff0, 0xe12fff10))) /* B, BX */
		return false;
	insn->address += 4;
	a32_decode(jump, insn);
	insn->address -= 4;
	insn->flow = FLOW_CALL;
	insn->length = 8;
	return true;
}

INTERNAL void arch_decode(const uint8_t *bytes, size_t size, struct insn *insn)
{
	uint32_t half = size >= 2 ? halfword_at(bytes) : THUMB_FIRST_WIDE;

	insn->predicate = ARM_ALWAYS;
	insn->interworks = false;
	if (insn->variant == VARIANT_THUMB && half < THUMB_FIRST_WIDE) {
		insn->length = 2;
		thumb_narrow(half, insn);
		insn->interworks = half >> 8 == 0x47 || half >> 8 == 0xbd; /* BX, BLX, POP */
	} else if (insn->variant == VARIANT_THUMB && size >= 4) {
		insn->length = 4;
		a_wide(half << 16 | halfword_at(bytes + 2), insn);
	} else if (insn->variant == VARIANT_A32 && size >= 4 && insn->address % 4 == 0) {
		insn->length = 4;
		if (!a32_call_by_jump(bytes, size, insn))
			a32_decode(word_at(bytes), insn);
	}
}
