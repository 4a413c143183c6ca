# SPDX-License-Identifier: MIT
# The README's recipe, run in the image's own folder. It is given ROOT, CC, CFLAGS and the tables.
HERE := $(ROOT)/tools/size/images
override CFLAGS += -O2 -ffreestanding -ffunction-sections -fdata-sections -fno-pie -fno-stack-protector
UNSPOOL_CMSIS := $(if $(findstring -mthumb,$(CFLAGS)),1)
include $(ROOT)/port/unspool.mk
LINK := $(CC) $(CFLAGS) -nostdlib -static -Wl,--gc-sections,--no-warn-rwx-segments -L. -T $(HERE)/link.ld

all: image.elf bare.elf

image.elf: image.o tables.ld $(UNSPOOL_DEPS)
	$(call unspool_link,$(LINK) image.o -o $@)

bare.elf: bare.o bare/tables.ld
	cd bare && $(LINK) -Wl,--build-id=none ../bare.o -o ../$@

image.o bare.o: $(HERE)/image.c
	$(CC) $(CFLAGS) $(UNSPOOL_CFLAGS) $(if $(filter bare.o,$@),-DBARE) -c $< -o $@

tables.ld:
	echo '$(if $(filter packed,$(UNSPOOL_TABLES)),,INCLUDE unspool.ld)' >$@

bare/tables.ld:
	mkdir -p $(@D) && touch $@
