# SPDX-License-Identifier: MIT
include host-tests/support/support.mk
include tools/project.mk

TEST_PACKAGES += g++ binutils libssl3 gcc-arm-none-eabi libnewlib-arm-none-eabi man-db
TOOLS_TESTS := host-tests/tools

test-tools.arch := x86_64
test-tools.compilers := gcc
test-tools.cflags = $(TOOL_CFLAGS) '-DTOOL="$(TOOL_TEST)"' '-DLLVM="$(LLVM)"'
test-tools.libs = $(TOOL_TEST_ARCHIVE) $(TOOL_LIBS)
test-tools.needs := $(TOOL_TEST)
build/tests/gcc/test-tools: $(TOOL_TEST_ARCHIVE)
$(eval $(call host_suite,tools,$(addprefix $(TOOLS_TESTS)/, \
	main.c inputs.c map.c packing.c reports.c round-trip.c reading.c)))

host_library = $(shell $(host.gcc) -print-file-name=$1)

test-exact.arch := x86_64
test-exact.compilers := plain
test-exact.cflags = $(SUPPORT_CFLAGS) '-DTOOL="$(TOOL)"'
test-exact.needs := $(TOOL)
test-exact.args = $(call host_library,libc.so.6)
$(eval $(call host_suite,exact,$(TOOLS_TESTS)/exact.c))

LONG_TESTS += test-exact-large
.PHONY: test-exact-large
test-exact-large: build/tests/plain/test-exact $(TOOL)
	$(Q)$< $(call host_library,libstdc++.so.6) $(call host_library,libcrypto.so.3) \
		$(shell $(host.gcc) -print-prog-name=cc1)

build/tests/packed-seeds: $(TOOL) $(wildcard $(TOOLS_TESTS)/samples/*)
	@mkdir -p $@
	$(Q)$(pc.gcc) -O2 -nostdlib -static $(addprefix $(TOOLS_TESTS)/samples/,program.c stubs.S) \
		-o $@.elf
	$(Q)$(TOOL) pack $@.elf -o $@/plain && $(TOOL) pack --fast $@.elf -o $@/fast && touch $@

fuzz-packed.arch := x86_64
fuzz-packed.seeds := build/tests/packed-seeds
fuzz-packed.needs := $(fuzz-packed.seeds)
fuzz-packed.runs := 2000
$(eval $(call fuzz_target,packed,$(TOOLS_TESTS)/fuzz.c))
