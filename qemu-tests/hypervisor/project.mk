# SPDX-License-Identifier: MIT
# The test kernel as a hypervisor: with AMD SVM on pc, and at EL2 on virt-aarch64.

vm_dir := qemu-tests/hypervisor
vm_sources = $(wildcard $(vm_dir)/*.[cS] $(vm_dir)/$1/*.[cS])

# $(eval $(call hypervisor,BOARD,IMAGE))
define hypervisor
$(call qemu_program,$1,$2,hypervisor,$(wildcard qemu-tests/kernel/*.c) $(call vm_sources,$1))
$(call qemu_objects,$1,$2)/objects/$(vm_dir)/%.o: QEMU_CFLAGS := -I$(vm_dir) \
	-DGUEST_FILE='"build/$1/guest/guest.bin"'
$(call qemu_objects,$1,$2)/objects/$(vm_dir)/guest-file.S.o: build/$1/guest/guest.bin

build/$1/guest/guest.bin: $(wildcard $(vm_dir)/guest/*) port/table/reserve.S $(TOOL)
	@mkdir -p $$(@D)
	$(Q)$($1.gcc) $$(call qemu_cflags,$1,gcc-O2) -nostdlib -static -T$(vm_dir)/guest/link.ld \
		-Wl,--build-id=none,--no-warn-rwx-segments,-z,noexecstack -DUNSPOOL_TABLE_SIZE=512 \
		$$(filter %.c %.S,$$^) -o $$(@:.bin=.elf)
	$(Q)$(TOOL) pack --embed $$(@:.bin=.elf)
	$(Q)llvm-objcopy$(LLVM) -O binary $$(@:.bin=.elf) $$@

.PHONY: test-hypervisor-$1
QEMU_TESTS += test-hypervisor-$1
test-hypervisor-$1: build/$1/$2/hypervisor.elf
	$(Q)NM=llvm-nm$(LLVM) qemu-tests/check $$< $($1.qemu)

$(call tidy,hypervisor-$1,$(filter %.c,$(call vm_sources,$1)) $(vm_dir)/guest/guest.c, \
	$(wordlist 2,99,$($1.clang)) -I$(vm_dir) $(filter-out -W%,$(call qemu_cflags,$1,$2)))
endef

$(eval $(call hypervisor,pc,gcc-O2-direct))
$(eval $(call hypervisor,virt-aarch64,clang-Os-el2-pac-direct))
