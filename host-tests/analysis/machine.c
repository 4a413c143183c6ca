// SPDX-License-Identifier: MIT
#include "machine.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#else
#define __lsan_disable() ((void)0)
#define __lsan_enable()	 ((void)0)
#endif

#define PAGE 0x1000

#define RISCV(name, bits)                                   \
	{ name,                                             \
	  UC_ARCH_RISCV,                                    \
	  bits,                                             \
	  -1,                                               \
	  .general = { { UC_RISCV_REG_X0, 32 } },           \
	  .pc = UC_RISCV_REG_PC,                            \
	  .argument = 10,                                   \
	  .trap_pc = UC_RISCV_REG_MEPC,                     \
	  .links = 1 << 1 | 1 << 5,                         \
	  .enable = { UC_RISCV_REG_MSTATUS, 0x6000 },       \
	  .system = { 0,                                    \
		      UC_RISCV_REG_A7,                      \
		      UC_RISCV_REG_A0,                      \
		      { UC_RISCV_REG_A0, UC_RISCV_REG_A1 }, \
		      .brk = 214,                           \
		      .futex = 98 } }

static const struct processor processors[] = {
	{ "cortex-m", UC_ARCH_ARM, UC_MODE_THUMB | UC_MODE_MCLASS, -1, .thumb = true,
	  .general = { { UC_ARM_REG_R0, 13 }, { UC_ARM_REG_SP, 1 }, { UC_ARM_REG_LR, 1 } },
	  .pc = UC_ARM_REG_PC, .links = 1 << 14 },
	{ "cortex-a", UC_ARCH_ARM, UC_MODE_ARM, -1, .interworks = true,
	  .general = { { UC_ARM_REG_R0, 13 }, { UC_ARM_REG_SP, 1 }, { UC_ARM_REG_LR, 1 } },
	  .pc = UC_ARM_REG_PC, .links = 1 << 14, .enable = { UC_ARM_REG_FPEXC, 0x40000000 } },
	RISCV("riscv32", UC_MODE_RISCV32),
	RISCV("riscv64", UC_MODE_RISCV64),
	{ "aarch64", UC_ARCH_ARM64, UC_MODE_ARM, UC_CPU_ARM64_MAX,
	  .general = { { UC_ARM64_REG_X0, 29 }, { UC_ARM64_REG_X29, 2 }, { UC_ARM64_REG_SP, 1 } },
	  .pc = UC_ARM64_REG_PC, .links = 1 << 30, .trap_pc = UC_ARM64_REG_ELR_EL1,
	  .enable = { UC_ARM64_REG_CPACR_EL1, 0x300000 },
	  .system = { 0,
		      UC_ARM64_REG_X8,
		      UC_ARM64_REG_X0,
		      { UC_ARM64_REG_X0, UC_ARM64_REG_X1 },
		      .brk = 214,
		      .futex = 98 } },
	{ "x86_64", UC_ARCH_X86, UC_MODE_64, -1,
	  .general = { { UC_X86_REG_RAX, 1 },
		       { UC_X86_REG_RDX, 1 },
		       { UC_X86_REG_RCX, 1 },
		       { UC_X86_REG_RBX, 1 },
		       { UC_X86_REG_RSI, 1 },
		       { UC_X86_REG_RDI, 1 },
		       { UC_X86_REG_RBP, 1 },
		       { UC_X86_REG_RSP, 1 },
		       { UC_X86_REG_R8, 8 } },
	  .pc = UC_X86_REG_RIP, .argument = 5, .red_zone = 128,
	  .system = { UC_X86_INS_SYSCALL,
		      UC_X86_REG_RAX,
		      UC_X86_REG_RAX,
		      { UC_X86_REG_RDI, UC_X86_REG_RSI },
		      .brk = 12,
		      .futex = 202,
		      .set_tls = 158,
		      .tls = UC_X86_REG_FS_BASE } },
	{ "i386", UC_ARCH_X86, UC_MODE_32, -1,
	  .general = { { UC_X86_REG_EAX, 1 },
		       { UC_X86_REG_ECX, 1 },
		       { UC_X86_REG_EDX, 1 },
		       { UC_X86_REG_EBX, 1 },
		       { UC_X86_REG_ESP, 1 },
		       { UC_X86_REG_EBP, 1 },
		       { UC_X86_REG_ESI, 1 },
		       { UC_X86_REG_EDI, 1 } },
	  .pc = UC_X86_REG_EIP, .stack_arguments = true,
	  .system = { 0,
		      UC_X86_REG_EAX,
		      UC_X86_REG_EAX,
		      { UC_X86_REG_EBX, UC_X86_REG_ECX },
		      .brk = 45,
		      .futex = 240,
		      .set_thread_area = 243 } },
};

static const struct processor *processor_of(const struct target *target)
{
	for (size_t i = 0; i < G_N_ELEMENTS(processors); i++)
		if (g_str_equal(processors[i].target, target->name))
			return &processors[i];
	g_error("no emulated processor is described for %s", target->name);
}

void machine_open(struct machine *machine, const struct target *target)
{
	const struct processor *processor = processor_of(target);

	*machine = (struct machine){ .target = target,
				     .processor = processor,
				     .argument = processor->argument,
				     .thumb = processor->thumb };
	for (size_t run = 0; run < G_N_ELEMENTS(processor->general); run++)
		for (unsigned i = 0; i < processor->general[run].count; i++)
			machine->numbers[machine->registers++] =
				processor->general[run].first + (int)i;
	machine->numbers[target->pc_column] = processor->pc;

	if (uc_open(processor->arch, processor->mode, &machine->engine) ||
	    (processor->model >= 0 && uc_ctl_set_cpu_model(machine->engine, processor->model)))
		g_error("Unicorn cannot emulate %s", target->name);
	if (processor->enable.reg)
		uc_reg_write(machine->engine, processor->enable.reg, &processor->enable.value);
}

void machine_map(struct machine *machine, uint64_t start, uint64_t end)
{
	/* Its first page may be the last of another section. */
	start -= start % PAGE;
	if (uc_mem_map(machine->engine, start, PAGE, UC_PROT_ALL) != UC_ERR_MAP ||
	    end > start + PAGE)
		uc_mem_map(machine->engine, start + PAGE, (end - start - 1) / PAGE * PAGE,
			   UC_PROT_ALL);
}

uint64_t machine_get(const struct machine *machine, unsigned column)
{
	uint64_t value = 0;

	uc_reg_read(machine->engine, machine->numbers[column], &value);
	return machine_word(machine, value);
}

uint32_t machine_status(const struct machine *machine)
{
	const uint32_t flags_and_thumb = 0xf0000020;
	uint32_t cpsr = 0;

	if (machine->processor->interworks)
		uc_reg_read(machine->engine, UC_ARM_REG_CPSR, &cpsr);
	return cpsr & flags_and_thumb;
}

void machine_set(struct machine *machine, unsigned column, uint64_t value)
{
	uc_reg_write(machine->engine, machine->numbers[column], &value);
}

uint64_t machine_load(const struct machine *machine, uint64_t address)
{
	uint64_t value = 0;

	uc_mem_read(machine->engine, machine_word(machine, address), &value,
		    machine->target->address_size);
	return value;
}

bool machine_run(const struct machine *machine, uint64_t start, uint64_t end, size_t count)
{
	uc_err error;

	/* The emulator leaks memory when an instruction faults. */
	__lsan_disable();
	error = uc_emu_start(machine->engine, start | machine->thumb, end, 0, count);
	__lsan_enable();
	return !error;
}
