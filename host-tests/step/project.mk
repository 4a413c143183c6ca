# SPDX-License-Identifier: MIT
include host-tests/support/support.mk

# No sanitizer, which would put its own code in place of the library's. Lazy binding takes the
# workload through the dynamic linker as well.
TEST_PACKAGES += zlib1g-dev
test-step.compilers := plain
test-step.cflags := -fno-builtin
test-step.libs := -Wl,-z,lazy -lm -lz
$(eval $(call host_suite,step,$(wildcard host-tests/step/*.c)))

# The same from packed tables: as the CFI is, and repaired with the lookup map.
LONG_TESTS += test-step-packed
.PHONY: test-step-packed
.SECONDEXPANSION:
test-step-packed: build/tests/plain/test-step $$(TOOL)
	$(Q)PACK='$(TOOL) pack --as-is' $<
	$(Q)PACK='$(TOOL) pack --fast' $<
