# SPDX-License-Identifier: MIT
pc_dir := qemu-tests/boards/pc
TEST_PACKAGES += nasm gdb-multiarch

build/pc/module/module.bin: $(wildcard $(pc_dir)/module/* $(pc_dir)/*.h $(pc_dir)/../x86/*.h \
		qemu-tests/include/*.h)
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

pc_linker.gcc = $(pc.gcc) $(pc.cflags) -nostdlib
pc_linker.clang = ld.lld$(LLVM)
pc_flag_prefix.gcc := -Xlinker $()

define pc_link_check
$(call qemu_program,pc,$2,demo,qemu-tests/demo/demo.c)
.PHONY: test-pc-links-$1
test-pc: test-pc-links-$1
test-pc-links-$1: build/pc/$2/demo.elf
	$(Q)CC='$(pc.$1) $$(call qemu_cflags,pc,$2)' LINKER='$(pc_linker.$1)' \
		FLAGS='$(addprefix $(pc_flag_prefix.$1),$(call qemu_ldflags,pc,$2))' \
		$(pc_dir)/link-check $$< '$(call qemu_inputs,pc,$2,qemu-tests/demo/demo.c)' $(pc.qemu)
endef
$(foreach c,$(COMPILERS),$(eval $(call pc_link_check,$c,$c-O2-direct)))

.PHONY: test-pc-repairs
test-pc: test-pc-repairs
test-pc-repairs: build/pc/gcc-O2-packed/kernel.elf
	$(Q)$(call qemu_check,pc,gcc-O2-packed,nasm_stub_undeclared)
