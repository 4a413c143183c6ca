# SPDX-License-Identifier: MIT
HOST_TESTS += test-setup
.PHONY: test-setup
test-setup:
	$(Q)host-tests/setup/need
