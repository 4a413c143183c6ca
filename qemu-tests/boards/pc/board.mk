# SPDX-License-Identifier: MIT
# qboot starts a PVH kernel several times faster than SeaBIOS, and every scenario takes a reset.
pc.qemu := qemu-system-x86_64 -nodefaults -bios qboot.rom -cpu max -smp 2 -m 32 -serial stdio \
	-device isa-debug-exit,iobase=0xf4,iosize=4
pc.dirs := pc x86
pc.test_cflags := -fomit-frame-pointer
pc.test_ldflags := -pie --no-dynamic-linker --eh-frame-hdr -z norelro -z max-page-size=4096
pc.gcc.ldflags := --no-warn-rwx-segments

pc.images := gcc-O2-direct gcc-O2-packed clang-O2-direct clang-O2-asis gcc-O0-direct \
	gcc-Os-lto-direct gcc-O2-nocfi-direct
pc.long_images := clang-O0-direct gcc-O0-packed clang-Os-lto-direct clang-Os-lto-packed \
	clang-O2-nocfi-direct \
	$(foreach c,$(COMPILERS),$c-Os-direct $c-O2-lto-direct $c-O2-long-direct $c-O2-long-asis \
		$c-O2-long-packed $c-O2-long-nocfi-direct)
pc.true_cfi := y
pc.demo := gcc-O2-direct

pc.long.cflags := -DBOARD_HAS_LONG_RUN=1

# A kernel with frame pointers and no CFI at all.
pc.nocfi.library_cflags := -fno-omit-frame-pointer -fno-asynchronous-unwind-tables
pc.nocfi.cflags := $(pc.nocfi.library_cflags) -DPC_NO_CFI
pc.nocfi.ldflags := -Lqemu-tests/boards/x86/no-cfi
pc.nocfi.min_sure := 70
