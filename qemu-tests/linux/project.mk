# SPDX-License-Identifier: MIT
# "make test-linux VMLINUX=FILE", with the kernel from Debian's -dbg package, goes on into it.
TEST_PACKAGES += cpio libelf1 libc6-dev

build/linux/kernel/vmlinuz: qemu-tests/linux/fetch
	$(Q)$< $(@D) linux-image-amd64 && touch $@

# This one has IBT, which makes objtool stricter.
build/linux-6.12/kernel/vmlinuz: qemu-tests/linux/fetch
	$(Q)$< $(@D) linux-image-6.12-amd64 && touch $@

build/linux/vmlinux.unspool: $(VMLINUX) $(TOOL)
	$(Q)$(TOOL) pack $(VMLINUX) -o $@

.PHONY: test-linux test-linux-6.12
LONG_TESTS += test-linux test-linux-6.12
test-linux-6.12: build/linux-6.12/kernel/vmlinuz
	$(Q)qemu-tests/linux/check build/linux-6.12
test-linux: build/linux/kernel/vmlinuz $(if $(VMLINUX),build/linux/vmlinux.unspool)
	$(Q)KERNEL_TABLE=$(word 2,$^) qemu-tests/linux/check build/linux

$(eval $(call tidy,linux,qemu-tests/linux/init.c,-std=gnu11))
