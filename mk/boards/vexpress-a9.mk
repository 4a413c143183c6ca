# SPDX-License-Identifier: MIT
BOARDS += vexpress-a9
vexpress-a9.arch := cortex-a
vexpress-a9.gcc := arm-none-eabi-gcc
vexpress-a9.clang := $(CLANG) --target=arm-none-eabi
vexpress-a9.cflags := -mcpu=cortex-a9 -mfloat-abi=soft -mno-unaligned-access
vexpress-a9.optimise := -Os
vexpress-a9.packages := gcc-arm-none-eabi libnewlib-arm-none-eabi qemu-system-arm
