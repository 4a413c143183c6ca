# SPDX-License-Identifier: MIT
BOARDS += pc32
pc32.arch := i386
pc32.gcc := x86_64-linux-gnu-gcc -m32 -no-pie
pc32.clang := $(CLANG) --target=i686-none-elf
pc32.cflags := -mgeneral-regs-only -fno-pie -fasynchronous-unwind-tables
pc32.packages := gcc qemu-system-x86
