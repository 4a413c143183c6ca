/* SPDX-License-Identifier: MIT */
/*
 * Cortex-M exceptions.
 *
 * A struct unspool_cause holds:
 *
 *	code	the exception number, from IPSR
 *	detail	CFSR
 *	address	MMFAR, BFAR or SFAR, whichever is marked valid first
 *	extra	HFSR, with SFSR in the bits from UNSPOOL_SFSR_SHIFT
 */
#ifndef UNSPOOL_TRAP_H
#define UNSPOOL_TRAP_H

#include <unspool/unspool.h>

#define UNSPOOL_SFSR_SHIFT 8

#endif
