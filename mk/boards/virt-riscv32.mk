# SPDX-License-Identifier: MIT
BOARDS += virt-riscv32
virt-riscv32.arch := riscv
virt-riscv32.gcc := riscv64-unknown-elf-gcc -misa-spec=2.2
virt-riscv32.clang := $(CLANG) --target=riscv32-none-elf
virt-riscv32.cflags := -march=rv32imac -mabi=ilp32 -mcmodel=medany -mstrict-align \
	-fasynchronous-unwind-tables
virt-riscv32.packages := gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf qemu-system-misc
