# SPDX-License-Identifier: MIT
include host-tests/support/support.mk
include tools/project.mk

TEST_PACKAGES += binutils dwz gcc-arm-none-eabi

test-dwarf.compilers := gcc
test-dwarf.cflags = $(TOOL_CFLAGS) '-DTOOL="$(TOOL)"' '-DLLVM="$(LLVM)"' '-DCLANG="$(CLANG)"'
test-dwarf.libs = $(TOOL_LIBS)
test-dwarf.needs := $(TOOL)
$(eval $(call host_suite,dwarf,$(wildcard host-tests/dwarf/*.c)))
build/tests/gcc/test-dwarf: $(TOOL_TEST_ARCHIVE)

$(eval $(call tidy,dwarf-sample,$(wildcard host-tests/dwarf/sample/*.c),-std=gnu11))
