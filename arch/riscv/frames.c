// SPDX-License-Identifier: MIT
/* RISC-V return addresses and privilege modes. */
#include "../../core/base/arch.h"

#define STATUS_SPP 0x0100
#define STATUS_MPP 0x1800

INTERNAL unspool_addr arch_code_address(const struct unspool_space *space, unspool_addr pc)
{
	(void)space;
	return pc;
}

/*
 * One test serves mstatus and sstatus. MPP reads as zero in sstatus; and in an mstatus saved from
 * user mode SPP is clear, as the sret that went there left it.
 */
INTERNAL stop_t arch_cross_trap(unspool_addr status, unspool_addr *sp)
{
	(void)sp;
	if ((status & STATUS_MPP) == STATUS_MPP ||
	    (status & (STATUS_MPP | STATUS_SPP)) == STATUS_SPP)
		return UNSPOOL_STOP_NONE;
	return UNSPOOL_STOP_USER_MODE;
}
