# SPDX-License-Identifier: MIT
TEST_PACKAGES += gnu-efi ovmf

.PHONY: test-uefi
QEMU_TESTS += test-uefi
test-uefi: $(TOOL)
	@mkdir -p build/uefi
	$(Q)$(MAKE) -s -C build/uefi -f ../../qemu-tests/uefi/Makefile UNSPOOL=../../$(TOOL) \
		WARNINGS='$(WARNINGS)' app.efi >/dev/null
	$(Q)qemu-tests/uefi/check build/uefi/app.efi

$(eval $(call tidy,uefi,qemu-tests/uefi/app.c port/uefi/uefi.c,-ffreestanding -fshort-wchar \
	-DGNU_EFI_USE_MS_ABI $(call includes,x86_64) -isystem /usr/include/efi \
	-isystem /usr/include/efi/x86_64))
