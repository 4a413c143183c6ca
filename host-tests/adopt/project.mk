# SPDX-License-Identifier: MIT
# Projects outside the checkout that take unspool in each of the ways that the manual offers.

ADOPT_TESTS := $(addprefix test-adopt-,readme firmware-builds install kconfig lists tailoring \
	stack kernels boot-loader protections libc)
ADOPT_LONG_TESTS := $(addprefix test-adopt-,host-command by-hand i386)
ADOPT_FULL_TESTS := $(addprefix test-adopt-,stack-all tailoring-all)
HOST_TESTS += $(ADOPT_TESTS)
LONG_TESTS += $(ADOPT_LONG_TESTS) $(ADOPT_FULL_TESTS)
TEST_PACKAGES += cmake ninja-build git g++ python3-kconfiglib

.PHONY: test-adopt $(ADOPT_TESTS) $(ADOPT_LONG_TESTS) $(ADOPT_FULL_TESTS)
.SECONDEXPANSION:
test-adopt: $(ADOPT_TESTS)
test-adopt-install: build/host/libunspool.a build/host/include
$(ADOPT_TESTS) $(ADOPT_LONG_TESTS): test-adopt-%: $$(DIST) $$(TOOL)
	$(Q)LLVM=$(LLVM) DIST=$(DIST) host-tests/adopt/$*

$(ADOPT_FULL_TESTS): test-adopt-%-all: $$(TOOL)
	$(Q)LLVM=$(LLVM) host-tests/adopt/$* all

HOST_TESTS += test-start-firmware test-snippets
LONG_TESTS += test-start-kernel
.PHONY: test-start-firmware test-start-kernel test-snippets
test-snippets:
	$(Q)LLVM=$(LLVM) host-tests/adopt/snippets

test-start-firmware test-start-kernel: test-start-%: $$(TOOL)
	$(Q)LLVM=$(LLVM) host-tests/adopt/first-steps $*

$(eval $(call tidy,adopt-kernel,$(wildcard host-tests/adopt/kernel/*.c host-tests/adopt/hooks/*.c),$(call includes,x86_64)))
$(eval $(call tidy,adopt-firmware,$(wildcard host-tests/adopt/firmware/*.c), \
	$(call includes,$(host.arch)) -fno-builtin))
$(eval $(call tidy,adopt-hosted,host-tests/adopt/hosted.cc,$(call includes,$(host.arch))))
$(eval $(call tidy,adopt-slots,$(wildcard host-tests/adopt/slots/*.c), \
	--target=thumbv7m-eabi -ffreestanding -DSLOT=0x80000 $(call includes,cortex-m)))
