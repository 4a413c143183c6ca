// SPDX-License-Identifier: MIT
/* The registers that Linux gives to a signal handler. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <ucontext.h>

#include <unspool/posix.h>

#if defined(__x86_64__)
static unspool_addr load_machine(struct unspool_regs *regs, const mcontext_t *machine)
{
	static const uint8_t by_dwarf_number[] = {
		REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP,
		REG_R8,	 REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15,
	};
	unsigned n;

	for (n = 0; n < sizeof(by_dwarf_number); n++)
		unspool_regs_set(regs, n, (unspool_addr)machine->gregs[by_dwarf_number[n]]);
	return (unspool_addr)machine->gregs[REG_RIP];
}
#elif defined(__aarch64__)
static unspool_addr load_machine(struct unspool_regs *regs, const mcontext_t *machine)
{
	unsigned n;

	for (n = 0; n < UNSPOOL_REG_SP; n++)
		unspool_regs_set(regs, n, machine->regs[n]);
	unspool_regs_set(regs, UNSPOOL_REG_SP, machine->sp);
	return machine->pc;
}
#elif defined(__riscv)
/* The PC has the place of x0. */
static unspool_addr load_machine(struct unspool_regs *regs, const mcontext_t *machine)
{
	unsigned n;

	for (n = 1; n < NGREG; n++)
		unspool_regs_set(regs, n, machine->__gregs[n]);
	return machine->__gregs[REG_PC];
}
#endif

void unspool_regs_from_ucontext(struct unspool_regs *regs, const void *ucontext)
{
	const ucontext_t *context = ucontext;

	unspool_regs_clear(regs);
	unspool_regs_set_pc(regs, load_machine(regs, &context->uc_mcontext), true);
}
