# SPDX-License-Identifier: MIT
CC = arm-none-eabi-gcc
CFLAGS = -mcpu=cortex-m4 -mthumb -Os -ffunction-sections -fdata-sections $(EXTRA)
LDFLAGS = -T flash.ld -nostartfiles --specs=nano.specs -Wl,--gc-sections
OBJECTS = startup.o hal.o main.o

UNSPOOL_CMSIS = 1
include $(UNSPOOL_MK)
CFLAGS += $(UNSPOOL_CFLAGS)

firmware.elf: $(OBJECTS) flash.ld $(UNSPOOL_DEPS)
	$(call unspool_link,$(CC) -mcpu=cortex-m4 -mthumb $(LDFLAGS) $(OBJECTS) -o $@)
