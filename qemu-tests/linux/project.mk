# SPDX-License-Identifier: MIT
# "make test-linux VMLINUX=FILE", with the kernel from Debian's -dbg package, goes on into it.
TEST_PACKAGES += cpio libelf1 libc6-dev

build/linux/kernel/vmlinuz: qemu-tests/linux/fetch
	$(Q)$< $(@D) && touch $@

build/linux/vmlinux.unspool: $(VMLINUX) $(TOOL)
	$(Q)$(TOOL) pack $(VMLINUX) -o $@

.PHONY: test-linux
LONG_TESTS += test-linux
test-linux: build/linux/kernel/vmlinuz $(if $(VMLINUX),build/linux/vmlinux.unspool)
	$(Q)KERNEL_TABLE=$(word 2,$^) qemu-tests/linux/check build/linux

$(eval $(call tidy,linux,qemu-tests/linux/init.c,-std=gnu11))
