# SPDX-License-Identifier: MIT
# A kernel that has never heard of unspool. The test appends the README's lines.
CC = gcc
CFLAGS = -O2 -ffreestanding -fno-pie -mno-red-zone -mgeneral-regs-only -ffunction-sections \
	-fno-stack-protector -fno-asynchronous-unwind-tables $(EXTRA)
LDFLAGS = -nostdlib -static -T kernel.ld -Wl,--gc-sections
OBJECTS = boot.o main.o disk.o port.o

kernel.elf: kernel.ld
