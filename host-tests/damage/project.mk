# SPDX-License-Identifier: MIT
include host-tests/support/support.mk

test-corrupt.compilers := plain
$(eval $(call host_suite,corrupt,host-tests/damage/corrupt.c host-tests/damage/scene.c))

# The same cases under the sanitizers.
LONG_TESTS += test-corrupt-sanitized
$(eval $(call test_program,test-corrupt,gcc,host-tests/damage/corrupt.c host-tests/damage/scene.c))
.PHONY: test-corrupt-sanitized
test-corrupt-sanitized: build/tests/gcc/test-corrupt
	$(Q)$<

fuzz-eh-frame.cflags := -DFUZZ_PART=EH_FRAME
fuzz-debug-frame.cflags := -DFUZZ_PART=DEBUG_FRAME
fuzz-expression.cflags := -DFUZZ_PART=EXPRESSION
fuzz-eh-frame.runs := 2000
fuzz-debug-frame.runs := 2000
fuzz-expression.runs := 2000
$(foreach part,eh-frame debug-frame expression, \
	$(eval $(call fuzz_target,$(part),host-tests/damage/fuzz.c host-tests/damage/scene.c)))
