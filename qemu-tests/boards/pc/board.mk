# SPDX-License-Identifier: MIT
# qboot starts a PVH kernel several times faster than SeaBIOS, and every scenario takes a reset.
pc.qemu := qemu-system-x86_64 -nodefaults -bios qboot.rom -cpu max -smp 2 -m 32 -serial stdio \
	-device isa-debug-exit,iobase=0xf4,iosize=4
pc.test_cflags := -fomit-frame-pointer
pc.test_ldflags := -pie --no-dynamic-linker --eh-frame-hdr -z norelro -z max-page-size=4096
pc.gcc.ldflags := --no-warn-rwx-segments
pc.images := gcc-O2-direct clang-O2-direct gcc-O0-direct clang-Os-direct gcc-Os-lto-direct \
	clang-O2-lto-direct
pc.long_images := clang-O0-direct gcc-Os-direct gcc-O2-lto-direct clang-Os-lto-direct
pc.demo := gcc-O2-direct
