# SPDX-License-Identifier: MIT
# More releases than stay open, and more uploads than stay in memory.
include tools/project.mk

TEST_PACKAGES += jq time xz-utils

scale_folder := build/tests/scale
scale_inputs := $(scale_folder)/multiply $(scale_folder)/image.elf

$(scale_folder)/multiply: host-tests/fleet/multiply.c
	@mkdir -p $(@D)
	$(Q)gcc -O2 $(TOOL_CFLAGS) $(WARNINGS) $< $(TOOL_LIBS) -o $@

$(scale_folder)/image.elf: host-tests/decode/snapshots/microbit.elf.xz
	@mkdir -p $(@D)
	$(Q)xz -dc $< >$@

.PHONY: test-scale test-long-scale
test-scale: $(scale_inputs) $(TOOL)
	$(Q)host-tests/fleet/scale $(TOOL) $(scale_folder) 50 4000
test-long-scale: $(scale_inputs) $(TOOL) $(TOOL_TEST)
	$(Q)host-tests/fleet/scale $(TOOL_TEST) $(scale_folder) 50 4000
	$(Q)host-tests/fleet/scale $(TOOL) $(scale_folder) 5000 100000 64
HOST_TESTS += test-scale
LONG_TESTS += test-long-scale

$(eval $(call tidy,scale,host-tests/fleet/multiply.c,$$(TOOL_CFLAGS)))
