// SPDX-License-Identifier: MIT
/*
 * The encodings that only the M profile has: Armv8-M Architecture Reference Manual, C2. Those of
 * coprocessors 0 to 7 are unknown, since a chip may give them custom instructions instead.
 */
#include "../arm/decode.h"

/* A library that was built for an older processor will not meet the newer instructions. */
#if defined(UNSPOOL_FOREIGN) || defined(__ARM_ARCH_8M_MAIN__) || defined(__ARM_ARCH_8_1M_MAIN__)
#define MAY_BE_ARMV8_1M 1
#else
#define MAY_BE_ARMV8_1M 0
#endif

enum m_form {
	M_NO_RESULT,
	M_RD, /* it clobbers the register in this field */
	M_RT,
	M_RN,
	M_RM,
	M_RN_RM,
	M_RN_EVEN, /* the field's lowest bit is part of the opcode */
	M_RT_EVEN,
	M_LONG_SHIFT,
	M_LONG_SUM,
	M_CLEAR,
	M_IP,
	M_LR,
	M_SP,
	M_LOOP,
	M_RETURN,
	M_VECTOR_ACCESS,
	M_STRUCTURES,
	M_SHARED, /* it is as in the other profiles */
	M_UNKNOWN,
};

/* The first line that matches counts. */
static const struct m_class {
	uint32_t mask, value;
	uint8_t form;
} m_classes[] = {
	/* Code that sets PSP is not running on it. */
	{ 0xffe0d0ff, 0xf3808008, M_SP },	 /* MSR MSP */
	{ 0xffe0d0ff, 0xf3808014, M_SP },	 /* MSR CONTROL */
	{ 0xffe0d000, 0xf3808000, M_NO_RESULT }, /* MSR */
	{ 0xffe0d000, 0xf3e08000, M_RD },	 /* MRS */
	{ 0xffffffff, 0xe97fe97f, M_NO_RESULT }, /* SG */
	{ 0xfff0d7ef, 0xf3a0800d, M_IP },	 /* PAC, PACBTI */
#if MAY_BE_ARMV8_1M
	{ 0xfff00ff0, 0xfb500f10, M_RETURN }, /* BXAUT */
	{ 0xffff0000, 0xe89f0000, M_CLEAR },  /* CLRM */
	{ 0xfff00f0f, 0xea500f0d, M_RN },     /* the shifts below, by a register */
	{ 0xfff0000f, 0xea50000d, M_LONG_SHIFT },
	{ 0xfff08000, 0xea508000, M_RD },	  /* CSEL, CSINC, CSINV, CSNEG */
	{ 0xfff00f0d, 0xea500f0d, M_RN },	  /* saturating and rounding shifts */
	{ 0xfff0000d, 0xea50000d, M_LONG_SHIFT }, /* ASRL, LSLL, LSRL and their kin */

	{ 0xfffff801, 0xf00fe001, M_NO_RESULT }, /* LCTP */
	{ 0xffc0f801, 0xf000e801, M_NO_RESULT }, /* VCTP */
	{ 0xff80f001, 0xf000e001, M_LR },	 /* DLS, DLSTP */
	{ 0xff80f001, 0xf000c001, M_LOOP },	 /* WLS, WLSTP, LE, LETP */

	/* MVE, which has coprocessors 14 and 15, and the security extension's uses of them. */
	{ 0xffb01fe0, 0xec000f00, M_RN_RM },	     /* VMOV from two lanes */
	{ 0xffa01e00, 0xfca01e00, M_STRUCTURES },    /* VLD2 to VST4, writing back */
	{ 0xff001e00, 0xfd001e00, M_NO_RESULT },     /* those with a vector of addresses */
	{ 0xee200e00, 0xec200e00, M_VECTOR_ACCESS }, /* writing back */
	{ 0xee000e00, 0xec000e00, M_NO_RESULT },
	{ 0xffa01ff0, 0xeea00fc0, M_RM },	 /* VSHLC */
	{ 0xffb00e00, 0xee300e00, M_NO_RESULT }, /* the size that the next line lacks */
	{ 0xff810f70, 0xee010f60, M_RN_EVEN },	 /* VIDUP, VDDUP, VIWDUP, VDWDUP */
	{ 0xefc10f51, 0xee800f01, M_RT },	 /* VABAV */
	{ 0xeff00f51, 0xeee00f00, M_RT },	 /* VMAXV, VMINV and their kin */
	{ 0xeff00e50, 0xeef00e00, M_RT_EVEN },	 /* VADDV, VMLADAV, VMLSDAV */
	{ 0xef800e50, 0xee800e00, M_LONG_SUM },	 /* VADDLV, VMLALDAV and their kin */
	{ 0xef000e00, 0xee000e00, M_NO_RESULT },
	{ 0xef000000, 0xef000000, M_NO_RESULT },
	{ 0xfe000f00, 0xfc000800, M_NO_RESULT }, /* VCADD, VCMLA */
#endif
	{ 0xffe00f00, 0xec200a00, M_NO_RESULT }, /* VLLDM, VLSTM */
	{ 0xec000c00, 0xec000800, M_SHARED },
	{ 0xec000000, 0xec000000, M_UNKNOWN },
	{ 0, 0, M_SHARED },
};

/* A loop counts in LR. Only an LE that does not count always branches. */
static void m_loop(uint32_t word, struct insn *insn)
{
	bool ends = RN(word) == ARM_PC, counts = !ends || !bit(word, 21);
	uint32_t distance = bits(word, 10, 1) << 2 | bit(word, 11) << 1;

	go_by(insn, counts ? FLOW_BRANCH : FLOW_JUMP, THUMB_PC_AHEAD + negated_if(ends, distance));
	if (counts)
		clobber(insn, ARM_LR);
}

/* VLDR and VSTR of a vector or a system register. Those that widen or narrow have r0 to r7. */
static void m_vector_access(uint32_t word, struct insn *insn)
{
	unsigned rn = RN(word), scale = bits(word, 8, 7);

	if (scale == 3) {
		scale = 2;
	} else if (!bit(word, 12)) {
		scale = rn >> 3;
		rn &= 7;
	}
	emit_add(insn, rn, rn, negated_if(!UPWARD(word), bits(word, 6, 0) << scale));
}

static uint32_t m_clobbers(uint32_t word, unsigned form)
{
	switch (form) {
	case M_RD:
		return 1U << RD(word);
	case M_IP:
		return 1U << ARM_IP;
	case M_SP:
		return 1U << ARM_SP;
#if MAY_BE_ARMV8_1M
	case M_LR:
		return 1U << ARM_LR;
	case M_RT:
		return 1U << RT(word);
	case M_RN:
	case M_STRUCTURES:
		return 1U << RN(word);
	case M_RM:
		return 1U << RM(word);
	case M_RN_RM:
		return 1U << RN(word) | 1U << RM(word);
	case M_RN_EVEN:
		return 1U << (RN(word) & ~1U);
	case M_RT_EVEN:
		return 1U << (RT(word) & ~1U);
	case M_LONG_SHIFT:
		return 1U << (RN(word) & ~1U) | 1U << RD(word);
	case M_LONG_SUM:
		return 1U << (RT(word) & ~1U) | 2U << 2 * bits(word, 22, 20);
	case M_CLEAR:
		return bits(word, 14, 0);
#endif
	default:
		return 0;
	}
}

static void m_wide(uint32_t word, struct insn *insn)
{
	const struct m_class *line = m_classes;

	while (!matches(word, line->mask, line->value))
		line++;
	INSN_NOTE(insn, sets_flags, line->form != M_SHARED);
	insn->clobbers = m_clobbers(word, line->form);
	if (line->form == M_SHARED)
		thumb_wide(word, insn);
	else if (line->form == M_UNKNOWN)
		insn->flow = FLOW_UNKNOWN;
	else if (MAY_BE_ARMV8_1M && line->form == M_LOOP)
		m_loop(word, insn);
	else if (MAY_BE_ARMV8_1M && line->form == M_RETURN)
		go_via(insn, FLOW_JUMP, RN(word));
	else if (MAY_BE_ARMV8_1M && line->form == M_VECTOR_ACCESS)
		m_vector_access(word, insn);
}

INTERNAL void arch_decode(const uint8_t *bytes, size_t size, struct insn *insn)
{
	uint32_t half = size >= 2 ? halfword_at(bytes) : THUMB_FIRST_WIDE;

	insn->predicate = ARM_ALWAYS;
	if (half < THUMB_FIRST_WIDE) {
		insn->length = 2;
		thumb_narrow(half, insn);
	} else if (size >= 4) {
		insn->length = 4;
		m_wide(half << 16 | halfword_at(bytes + 2), insn);
	}
}
