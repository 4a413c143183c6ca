/* SPDX-License-Identifier: MIT */
/* The four-bit condition field, which A32, Thumb and A64 share. */
#ifndef UNSPOOL_ARM_CONDITION_H
#define UNSPOOL_ARM_CONDITION_H

#include "../../core/base/insn.h"

INSN_INLINE uint8_t arm_condition(unsigned field)
{
	enum {
		EQ,
		NE,
		HS,
		LO,
		HI = 8,
		LS
	};
	static const uint8_t conditions[16] = {
		[EQ] = IF_EQUAL, [NE] = IF_NOT_EQUAL, [HS] = IF_NOT_BELOW,
		[LO] = IF_BELOW, [HI] = IF_ABOVE,     [LS] = IF_NOT_ABOVE,
	};

	return conditions[field];
}

#endif
