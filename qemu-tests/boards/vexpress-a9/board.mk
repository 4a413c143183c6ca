# SPDX-License-Identifier: MIT
# Code is A32 unless the image has the word "thumb". The prebuilt libraries are always Thumb, and the
# board's assembly A32, so every image mixes the two. "direct" and "exidx" are as on Cortex-M.
vexpress-a9.qemu := qemu-system-arm -M vexpress-a9 -m 16 -serial stdio -icount shift=10,sleep=off \
	-audiodev none,id=none -global pl041.audiodev=none
vexpress-a9.dirs := vexpress-a9 arm
vexpress-a9.libs = $(foreach l,libgcc.a libc.a libgcc.a,$(call arm_library,vexpress-a9,$l))
vexpress-a9.test_cflags := -fshort-enums
vexpress-a9.gcc.ldflags := --no-warn-rwx-segments
vexpress-a9.thumb.cflags := -mthumb
vexpress-a9.thumb.library_cflags := -mthumb
vexpress-a9.exidx.cflags := -funwind-tables -DHAS_ONLY_EXIDX
vexpress-a9.exidx.library_cflags := -funwind-tables
vexpress-a9.exidx.ldflags := -Lqemu-tests/boards/cortex-m/exidx
vexpress-a9.min_sure := 99
vexpress-a9.exidx.min_sure := 50
vexpress-a9.packed.min_sure := 100
vexpress-a9.demo := gcc-O2-packed

# Stepping by the timer is slow, so "make test" runs only what tests.mk names.
vexpress-a9.long_images := gcc-O2-packed clang-O2-packed gcc-O2-direct clang-O2-exidx-direct \
	gcc-Os-thumb-direct
