# SPDX-License-Identifier: MIT
HOST_TESTS += test-layers
.PHONY: test-layers

# The second run is on a tree that breaks the rule.
test-layers:
	$(Q)host-tests/layers/check
	$(Q)mkdir -p $(addprefix build/layers/,core/base arch port)
	$(Q)echo '#include "../walk/step.h"' >build/layers/core/base/upwards.c
	$(Q)host-tests/layers/check build/layers 2>&1 | grep -q 'base includes core/walk/step.h'
