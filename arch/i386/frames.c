// SPDX-License-Identifier: MIT
/*
 * Trap frames: Intel SDM volume 3, "Exception- or Interrupt-Handler Procedures".
 *
 *	CFA + 4		ss	only after a change of privilege
 *	CFA		esp	the same; otherwise the interrupted stack begins here
 *	CFA - 4		eflags
 *	CFA - 8		cs
 *	CFA - 12	eip
 */
#include "../../core/base/arch.h"
#include "../../core/space/gate.h"
#include "status.h"

INTERNAL void arch_finish_trap(const struct unspool_cursor *cursor, unspool_addr *status,
			       unspool_addr *sp)
{
	unspool_addr eflags;

	if (gate_word(cursor, *sp - WORD_SIZE, &eflags))
		*status = status_of(*status, eflags);
	if (*status & UNSPOOL_ARCH_STATUS_BITS && !gate_word(cursor, *sp, sp))
		*sp = 0;
}
