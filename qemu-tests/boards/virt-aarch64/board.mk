# SPDX-License-Identifier: MIT
# Words: el2, pac (signed return addresses and BTI), and fp (frame pointers).
virt-aarch64.qemu := qemu-system-aarch64 -M virt,virtualization=on -cpu max,pauth-impdef=on -m 16 \
	-serial stdio -icount shift=4,sleep=off
virt-aarch64.dirs := virt-aarch64 virt
virt-aarch64.test_cflags := -fomit-frame-pointer
virt-aarch64.test_ldflags := -static --eh-frame-hdr
virt-aarch64.gcc.ldflags := --no-warn-rwx-segments
virt-aarch64.gcc.cflags := -static
virt-aarch64.el2.cflags := -DBOARD_LEVEL=2
virt-aarch64.pac.cflags := -mbranch-protection=pac-ret+leaf+bti
virt-aarch64.fp.cflags := -fno-omit-frame-pointer -DHAS_FRAME_POINTERS
virt-aarch64.demo := gcc-O2-direct
virt-aarch64.images := gcc-O2-direct clang-Os-el2-pac-fp-direct
