# SPDX-License-Identifier: MIT
BOARDS += virt-riscv64
virt-riscv64.arch := riscv
virt-riscv64.gcc := riscv64-unknown-elf-gcc -misa-spec=2.2
virt-riscv64.clang := $(CLANG) --target=riscv64-none-elf
virt-riscv64.cflags := -march=rv64imac -mabi=lp64 -mcmodel=medany -mstrict-align \
	-fasynchronous-unwind-tables
virt-riscv64.packages := gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf qemu-system-misc
