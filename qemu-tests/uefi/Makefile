# SPDX-License-Identifier: MIT
# A gnu-efi application, with gnu-efi's own linker script. Run it with: make -f this-file
SOURCE := $(dir $(lastword $(MAKEFILE_LIST)))
CC := gcc
CFLAGS := -O2 -fpic -ffreestanding -fshort-wchar -mno-red-zone -fno-stack-protector \
	-DGNU_EFI_USE_MS_ABI -isystem /usr/include/efi -isystem /usr/include/efi/x86_64

UNSPOOL_TABLES := packed
include $(SOURCE)../../port/unspool.mk
CFLAGS += $(UNSPOOL_CFLAGS) $(WARNINGS)
VPATH := $(SOURCE) $(UNSPOOL_DIR)/port/uefi

app.efi: app.so
	objcopy -j .text -j .data -j .dynamic -j .dynsym -j .rela -j .reloc \
		--target efi-app-x86_64 $< $@

app.so: app.o uefi.o $(UNSPOOL_DEPS)
	$(call unspool_link,ld -shared -Bsymbolic --no-undefined -T /usr/lib/elf_x86_64_efi.lds \
		/usr/lib/crt0-efi-x86_64.o app.o uefi.o -L/usr/lib -lgnuefi -o $@)

%.o: %.c
	$(CC) $(CFLAGS) -MMD -MP -c $< -o $@

-include app.d uefi.d
