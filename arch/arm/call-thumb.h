/* SPDX-License-Identifier: MIT */
/* The calls that Thumb has in every profile: Armv7-M Architecture Reference Manual, A7.7.18,
 * A7.7.19. */
#ifndef UNSPOOL_ARM_CALL_THUMB_H
#define UNSPOOL_ARM_CALL_THUMB_H

#include "../../core/base/call.h"

/* The later halfword is the high one. Armv8-M's BLXNS differs from BLX in bit 2. */
#define CALL_BL	      0xd000f000U
#define CALL_BL_MASK  0xd000f800U
#define CALL_BLX      0x8fU
#define CALL_BLX_BITS 9

INLINE bool is_thumb_blx(uint32_t code)
{
	return code >> (32 - CALL_BLX_BITS) == CALL_BLX;
}

INLINE uint8_t thumb_blx_register(uint32_t code)
{
	return code >> 19 & 0xf;
}

INLINE bool is_thumb_call(uint32_t code)
{
	return is_thumb_blx(code) || (code & CALL_BL_MASK) == CALL_BL;
}

#endif
