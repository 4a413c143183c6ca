# SPDX-License-Identifier: MIT
BOARDS += pc
pc.arch := x86_64
pc.gcc := x86_64-linux-gnu-gcc
pc.clang := $(CLANG) --target=x86_64-none-elf
pc.cflags := -mno-red-zone -mgeneral-regs-only -fpie -fasynchronous-unwind-tables
pc.packages := gcc qemu-system-x86
