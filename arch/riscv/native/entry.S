/* SPDX-License-Identifier: MIT */
/* unspool_panic(): pushes what unspool_panic_captured() wants, and leaves the message alone. */
#include <unspool/cfi.h>

	.section .text.unspool_panic, "ax", %progbits
	.balign	4
UNSPOOL_FUNCTION(unspool_panic)
	mv	t0, sp
	/* Up to here a debugger can show the caller. Later frames are on the panic stack. */
	UNSPOOL_CFI_OUTERMOST
	addi	sp, sp, -16 * UNSPOOL_ADDR_SIZE
	.set	.Lslot, 0
#ifdef __riscv_32e
	.irp	reg, t0, gp, tp, s0, s1, ra
#else
	.irp	reg, t0, gp, tp, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11, ra
#endif
	UNSPOOL_STORE_WORD \reg, .Lslot(sp)
	.set	.Lslot, .Lslot + UNSPOOL_ADDR_SIZE
	.endr
	mv	a1, sp
	call	unspool_panic_captured
UNSPOOL_END(unspool_panic)
