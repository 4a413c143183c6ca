# SPDX-License-Identifier: MIT
# Words: supervisor (mode), smp, saverestore, fp (frame pointers), norvc (no compressed code),
# and norelax, which keeps every call an AUIPC and a JALR.

PICOLIBC := /usr/lib/picolibc/riscv64-unknown-elf/lib

# $(call riscv_board,BOARD,XLEN,ABI)
define riscv_board
$1.qemu := qemu-system-riscv$2 -M virt -bios none -m 16 -serial stdio -icount shift=10,sleep=off
$1.dirs := riscv virt
$1.test_cflags := -fomit-frame-pointer
$1.gcc.ldflags := --no-warn-rwx-segments
$1.libs = $(PICOLIBC)/rv$2imac/$3/libc.a $$(shell $($1.gcc) $($1.cflags) -print-libgcc-file-name)
$1.supervisor.cflags := -DBOARD_SUPERVISOR=1
# An overflow would fault in a helper, which is one frame more than those scenarios expect.
$1.saverestore.cflags := -msave-restore -DBOARD_HAS_GUARD=0
$1.smp.cflags := -DBOARD_CPUS=2
$1.fp.cflags := -fno-omit-frame-pointer -DHAS_FRAME_POINTERS
$1.norvc.cflags := -march=rv$2ima
$1.norelax.cflags := -mno-relax
$1.norelax.ldflags := --no-relax
# With neither repairs nor the bounds of functions, a switch cannot be told from a tail call.
$1.asis.min_sure := 99
$1.demo := gcc-O2-packed
$1.long_images := $(foreach c,$(COMPILERS),$(foreach i,O2 Os O2-saverestore Os-saverestore-supervisor, \
	$c-$i-direct $c-$i-packed) $c-O2-asis)
endef

$(eval $(call riscv_board,virt-riscv32,32,ilp32))
$(eval $(call riscv_board,virt-riscv64,64,lp64))

# The first image of each runs the scenarios for two harts: see tests.mk.
virt-riscv32.images := clang-O2-fp-smp-direct gcc-Os-saverestore-supervisor-direct \
	gcc-Os-saverestore-supervisor-packed
virt-riscv64.images := gcc-O2-fp-smp-direct clang-Os-saverestore-supervisor-direct \
	clang-Os-saverestore-supervisor-mapped
virt-riscv32.long_images += gcc-O0-direct clang-O2-lto-direct gcc-Os-norvc-norelax-direct \
	clang-Oz-direct clang-Oz-packed
virt-riscv64.long_images += clang-O0-direct gcc-O2-lto-direct clang-Os-norvc-norelax-direct
