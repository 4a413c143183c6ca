# SPDX-License-Identifier: MIT
# $(eval $(call cortex_m_board,NAME,FLAGS))
define cortex_m_board
BOARDS += $1
$1.arch := cortex-m
$1.gcc := arm-none-eabi-gcc
$1.clang := $(CLANG) --target=arm-none-eabi
$1.cflags := -mthumb -mno-unaligned-access $2
$1.optimise := -Os
$1.packages := gcc-arm-none-eabi libnewlib-arm-none-eabi qemu-system-arm

# The CMSIS handler names are for those who link this object, so they stay out of the archive.
build/$1/libunspool.a: | build/$1/unspool-cmsis.o
build/$1/unspool-cmsis.o: build/$1/lib/arch/cortex-m/cmsis/handlers.c.o
	$(Q)cp $$< $$@
endef

$(eval $(call cortex_m_board,microbit,-mcpu=cortex-m0 -mfloat-abi=soft))
$(eval $(call cortex_m_board,mps2-an385,-mcpu=cortex-m3 -mfloat-abi=soft))
$(eval $(call cortex_m_board,mps2-an386,-mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16))
$(eval $(call cortex_m_board,mps2-an500,-mcpu=cortex-m7 -mfloat-abi=hard -mfpu=fpv5-d16))
$(eval $(call cortex_m_board,mps2-an505,-mcpu=cortex-m33 -mfloat-abi=hard -mfpu=fpv5-sp-d16 -mcmse))
$(eval $(call cortex_m_board,mps3-an547,-mcpu=cortex-m55 -mfloat-abi=hard))
