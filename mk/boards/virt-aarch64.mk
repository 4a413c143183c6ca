# SPDX-License-Identifier: MIT
BOARDS += virt-aarch64
virt-aarch64.arch := aarch64
virt-aarch64.gcc := aarch64-linux-gnu-gcc
virt-aarch64.clang := $(CLANG) --target=aarch64-none-elf
virt-aarch64.cflags := -mgeneral-regs-only -mstrict-align -fno-pie -fasynchronous-unwind-tables
virt-aarch64.packages := gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-system-arm
