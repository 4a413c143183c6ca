# SPDX-License-Identifier: MIT
pc_dir := qemu-tests/boards/pc
TEST_PACKAGES += nasm gdb-multiarch

build/pc/module/module.bin: $(wildcard $(pc_dir)/module/* $(pc_dir)/*.h qemu-tests/include/*.h)
	@mkdir -p $(@D)
	$(Q)$(pc.gcc) $(call qemu_cflags,pc,gcc-O2) -fno-omit-frame-pointer -nostdlib -static \
		-Wl,--build-id=none,--no-warn-rwx-segments -T$(pc_dir)/module/link.ld \
		$(pc_dir)/module/module.c -o $(@:.bin=.elf)
	$(Q)llvm-objcopy$(LLVM) -O binary $(@:.bin=.elf) $@

$(sort $(foreach i,$(pc.images) $(pc.long_images), \
	$(call qemu_objects,pc,$i)/objects/$(pc_dir)/scenarios/module-file.S.o)): build/pc/module/module.bin

$(eval $(call tidy,qemu-pc-module,$(pc_dir)/module/module.c,$(call qemu_cflags,pc,clang-O2)))

.PHONY: test-pc-gdb
test-pc: test-pc-gdb
test-pc-gdb: build/pc/gcc-O2-direct/kernel.elf build/pc/clang-O2-direct/kernel.elf
	$(Q)for elf in $^; do $(pc_dir)/gdb-check $$elf $(pc.qemu) || exit; done

# 1,000,000 stops for each image that has the word "long".
pc_millions := $(foreach i,$(pc.long_images),$(if $(call qemu_has,long,$i),test-pc-million-$i))
.PHONY: $(pc_millions)
test-long-pc: $(pc_millions)
$(pc_millions): test-pc-million-%: build/pc/%/kernel.elf
	$(Q)TIMEOUT=3000 $(call qemu_check,pc,$*,million_instructions)
