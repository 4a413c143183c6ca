/* SPDX-License-Identifier: MIT */
/*
 * The files here have no CFI, except where a function is about CFI. Each function is run with an
 * argument from 0 to 3. A label that begins with false_ marks where false CFI begins, and one that
 * begins with unproven_ marks an instruction that must be given no sure rule. Code after a label
 * that begins with hidden_ may go without one.
 */
/* clang-format off */
#define FUNCTION(name)	.type name, %function; .balign 4; name:
#define END(name)	.size name, . - name
#define CFI(name)	FUNCTION(name) .cfi_startproc
#define END_CFI(name)	.cfi_endproc; END(name)
