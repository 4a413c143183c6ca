# SPDX-License-Identifier: MIT
include host-tests/support/support.mk
include tools/project.mk

test-check.arch := x86_64
test-check.compilers := gcc
test-check.cflags = $(SUPPORT_CFLAGS) '-DTOOL="$(TOOL_TEST)"'
test-check.needs := $(TOOL_TEST)
$(eval $(call host_suite,check,host-tests/check/gate.c))
$(eval $(call tidy,test-check-port,host-tests/check/port.c,$(call includes,cortex-m) \
	--target=arm-none-eabi -mcpu=cortex-m3 -ffreestanding))
