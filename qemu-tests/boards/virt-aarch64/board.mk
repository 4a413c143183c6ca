# SPDX-License-Identifier: MIT
# Words: el2, smp, pac (signed return addresses and BTI), fp (frame pointers), and libc (Debian's static glibc).
virt-aarch64.qemu := qemu-system-aarch64 -M virt,virtualization=on -cpu max,pauth-impdef=on -m 16 \
	-serial stdio -icount shift=4,sleep=off
virt-aarch64.dirs := virt-aarch64 virt
virt-aarch64.test_cflags := -fomit-frame-pointer
virt-aarch64.test_ldflags := -static --eh-frame-hdr
virt-aarch64.gcc.ldflags := --no-warn-rwx-segments
virt-aarch64.gcc.cflags := -static
virt-aarch64.el2.cflags := -DBOARD_LEVEL=2
virt-aarch64.pac.cflags := -mbranch-protection=pac-ret+leaf+bti
virt-aarch64.smp.cflags := -DBOARD_CPUS=2
virt-aarch64.smp.qemu := -smp 2
virt-aarch64.fp.cflags := -fno-omit-frame-pointer -DHAS_FRAME_POINTERS
virt-aarch64.libc.cflags := -DBOARD_HAS_LIBC=1
virt-aarch64.libc.libs = $(foreach l,c gcc gcc_eh c,$(shell $(virt-aarch64.gcc) -print-file-name=lib$l.a))
# At -Oz clang describes no epilogue, so those stops are guesses.
virt-aarch64.clang-Oz-direct.min_sure := 85
virt-aarch64.demo := gcc-O2-packed
virt-aarch64.images := gcc-O2-smp-direct gcc-O2-smp-packed clang-Os-el2-pac-fp-direct
virt-aarch64.long_images := $(foreach c,$(COMPILERS),$(foreach i,O2-libc Os-el2-libc, \
	$c-$i-direct $c-$i-packed) $c-O2-libc-asis $c-O0-direct $c-Os-pac-fp-lto-direct) \
	clang-Oz-direct
