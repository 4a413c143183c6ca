// SPDX-License-Identifier: MIT
#include <elf.h>
#include <sanitizer/lsan_interface.h>

#include "machine.h"

#define PAGE 0x1000

void machine_open(struct machine *machine, const struct target *target)
{
	uc_engine **engine = &machine->engine;

	*machine = (struct machine){ .target = target, .registers = 32 };
	switch (target->machine) {
	case EM_ARM:
		assert_false(uc_open(UC_ARCH_ARM, UC_MODE_THUMB | UC_MODE_MCLASS, engine));
		machine->registers = 15;
		machine->thumb = true;
		break;
	case EM_RISCV:
		assert_false(uc_open(UC_ARCH_RISCV,
				     target->address_size == 4 ? UC_MODE_RISCV32 : UC_MODE_RISCV64,
				     engine));
		machine->argument = 10;
		break;
	case EM_AARCH64:
		assert_false(uc_open(UC_ARCH_ARM64, UC_MODE_ARM, engine));
		assert_false(uc_ctl_set_cpu_model(*engine, UC_CPU_ARM64_MAX));
		break;
	default:
		assert_false(uc_open(UC_ARCH_X86, UC_MODE_64, engine));
		machine->registers = 16;
		machine->argument = 5;
	}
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

static int unicorn_register(const struct machine *machine, unsigned column)
{
	static const int x86[] = { UC_X86_REG_RAX, UC_X86_REG_RDX, UC_X86_REG_RCX, UC_X86_REG_RBX,
				   UC_X86_REG_RSI, UC_X86_REG_RDI, UC_X86_REG_RBP, UC_X86_REG_RSP };
	static const int arm[] = { UC_ARM_REG_SP, UC_ARM_REG_LR };
	static const int arm64[] = { UC_ARM64_REG_X29, UC_ARM64_REG_X30, UC_ARM64_REG_SP };
	bool pc = column == machine->target->pc_column;
	int n = (int)column;

	switch (machine->target->machine) {
	case EM_ARM:
		return pc ? UC_ARM_REG_PC : n < 13 ? UC_ARM_REG_R0 + n : arm[n - 13];
	case EM_RISCV:
		return pc ? UC_RISCV_REG_PC : UC_RISCV_REG_X0 + n;
	case EM_AARCH64:
		return pc ? UC_ARM64_REG_PC : n < 29 ? UC_ARM64_REG_X0 + n : arm64[n - 29];
	default:
		return pc ? UC_X86_REG_RIP : n < 8 ? x86[n] : UC_X86_REG_R8 + n - 8;
	}
}

uint64_t machine_get(const struct machine *machine, unsigned column)
{
	uint64_t value = 0;

	uc_reg_read(machine->engine, unicorn_register(machine, column), &value);
	return machine_word(machine, value);
}

void machine_set(struct machine *machine, unsigned column, uint64_t value)
{
	uc_reg_write(machine->engine, unicorn_register(machine, column), &value);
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
