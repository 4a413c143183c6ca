# SPDX-License-Identifier: MIT
# A boot loader, one application for each of two slots, and a ROM, on the firmware beside this.
FIXTURES := $(dir $(lastword $(MAKEFILE_LIST)))
VPATH = $(FIXTURES) $(FIXTURES)../firmware
CC = arm-none-eabi-gcc
CFLAGS = -mcpu=cortex-m4 -mthumb -Os -ffunction-sections
LDFLAGS = -mcpu=cortex-m4 -nostartfiles --specs=nano.specs -Wl,--gc-sections

UNSPOOL_CMSIS = 1
include $(UNSPOOL_MK)
CFLAGS += $(UNSPOOL_CFLAGS)

all: boot.elf slot-a.bin slot-b.bin rom.elf
.SECONDARY:

origin.boot = 0
origin.slot-a = 0x40000
origin.slot-b = 0x80000
boot.ld slot-a.ld slot-b.ld: %.ld: flash.ld
	sed 's/ORIGIN = 0,/ORIGIN = $(origin.$*),/' $< | \
		sed 's|/\* end of the constants.*|.signature : { KEEP(*(.signature)) } > FLASH|' >$@

boot.o: CPPFLAGS = -DSLOT=$(origin.slot-b)
boot.elf: boot.ld startup.o hal.o boot.o $(UNSPOOL_DEPS)
	$(call unspool_link,$(CC) $(LDFLAGS) -T $^ -o $@)

rom.elf: rom.o
	$(CC) -mcpu=cortex-m4 -nostdlib -Ttext=0xc0000 -e rom_dispatch $< -o $@
rom.unspool: rom.elf
	$(UNSPOOL) pack $< -o $@

application.o: rom.unspool
slot-%.elf: slot-%.ld startup.o hal.o application.o $(UNSPOOL_DEPS)
	$(call unspool_link,$(CC) $(LDFLAGS) -Wl,--just-symbols=rom.elf -T $^ -o $@)
	printf S1G= >$@.signature
	arm-none-eabi-objcopy --update-section .signature=$@.signature $@

%.bin: %.elf
	arm-none-eabi-objcopy -O binary $< $@
