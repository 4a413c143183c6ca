# SPDX-License-Identifier: MIT
include host-tests/support/support.mk
include tools/project.mk

TEST_PACKAGES += binutils g++

test-image.compilers := gcc
test-image.cflags = $(TOOL_CFLAGS) '-DCLANG="$(CLANG)"'
test-image.libs = $(TOOL_LIBS)
$(eval $(call host_suite,image,$(wildcard host-tests/image/*.c)))
build/tests/gcc/test-image: $(TOOL_TEST_ARCHIVE)
