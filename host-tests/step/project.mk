# SPDX-License-Identifier: MIT
include host-tests/support/support.mk

# No sanitizer, which would put its own code in place of the library's. Lazy binding takes the
# workload through the dynamic linker as well.
TEST_PACKAGES += zlib1g-dev
test-step.compilers := plain
test-step.cflags := -fno-builtin
test-step.libs := -Wl,-z,lazy -lm -lz
$(eval $(call host_suite,step,host-tests/step/step.c host-tests/step/workload.c))
