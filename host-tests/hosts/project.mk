# SPDX-License-Identifier: MIT
# The command as other hosts build it.
include tools/project.mk

TEST_PACKAGES += binutils cmake xz-utils gcc-arm-none-eabi
hosts_dir := host-tests/hosts

HOST_TESTS += test-imports
LONG_TESTS += test-dist-linux test-without-zydis
.PHONY: test-imports test-dist-linux test-without-zydis test-windows

test-imports: $(TOOL)
	$(Q)$(hosts_dir)/imports $<

test-without-zydis:
	$(Q)$(hosts_dir)/without-zydis $(CLANG)

test-dist-linux: $(TOOL) dist-linux
	$(Q)! readelf -d build/dist/linux/unspool | grep NEEDED
	$(Q)$(hosts_dir)/compare $(TOOL) build/dist/linux/unspool

test-windows: $(TOOL) dist-windows ## compare unspool.exe, under Wine; needs WINDOWS_PREFIX
	@$(NEED) wine wine64
	$(Q)MINGW=$(MINGW) $(hosts_dir)/compare $(TOOL) build/dist/windows/unspool.exe

$(eval $(call tidy,hosts,$(hosts_dir)/compiler.c,-std=gnu11))
