# SPDX-License-Identifier: MIT
# The Cortex-M boards differ in their memory map and their processor, and share all else.
# "direct" images load .debug_frame, unless they have the word "exidx".

# $(call arm_library,BOARD,FILE): the toolchain's prebuilt one. It serves clang too.
arm_library = $(shell $($1.gcc) $($1.cflags) -print-file-name=$2)

# $(eval $(call cortex_m_qemu,BOARD,FOLDER,C LIBRARY,PERCENTAGE SURE))
# With -icount, SysTick can count instructions.
define cortex_m_qemu
$1.qemu := qemu-system-arm -M $1 -serial null -chardev stdio,id=console \
	-semihosting-config enable=on,chardev=console -icount shift=10,sleep=off
$1.dirs := $2 cortex-m arm
$1.libs = $$(foreach l,libgcc.a $3 libgcc.a,$$(call arm_library,$1,$$l))
$1.test_cflags := -fshort-enums
$1.gcc.ldflags := --no-warn-rwx-segments
$1.exidx.cflags := -funwind-tables
$1.exidx.library_cflags := -funwind-tables
$1.exidx.ldflags := -Lqemu-tests/boards/cortex-m/exidx
# Without repairs, a walk stops at a caller in a prebuilt library that has no table of that kind.
$1.min_sure := $4
$1.exidx.min_sure := 50
$1.packed.min_sure := 100
$1.demo := gcc-Os-packed
$1.long_images := gcc-Os-exidx-direct clang-O2-exidx-direct \
	$(foreach c,$(COMPILERS),$c-O2-direct $c-O2-packed $c-Os-direct $c-Os-packed)
endef

$(eval $(call cortex_m_qemu,microbit,microbit,libc_nano.a,85))
$(eval $(call cortex_m_qemu,mps2-an385,mps2-an385,libc.a,99))
$(eval $(call cortex_m_qemu,mps2-an386,mps2-an385,libc.a,99))
$(eval $(call cortex_m_qemu,mps2-an500,mps2-an385,libc.a,99))
$(eval $(call cortex_m_qemu,mps2-an505,mps2-an505,libc_nano.a,99))
$(eval $(call cortex_m_qemu,mps3-an547,mps2-an385,libc.a,99))
microbit.qemu += -global nrf51-soc.sram-size=32768

microbit.images := gcc-Os-direct gcc-Os-packed
mps2-an386.images := gcc-O2-exidx-direct
mps2-an505.images := clang-Os-packed

microbit.long_images += gcc-O0-direct clang-Os-asis
mps2-an385.long_images += gcc-O2-asis clang-O0-packed
mps2-an505.long_images += gcc-O0-exidx-direct gcc-Os-lto-packed clang-Os-lto-direct

# These two add little that the others lack, so they have few images, and those in the long tests.
mps2-an500.long_images := gcc-O2-direct clang-Os-packed
mps3-an547.long_images := gcc-O2-direct gcc-Os-packed clang-O2-direct clang-O2-packed
