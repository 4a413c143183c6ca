# SPDX-License-Identifier: MIT
# A suite is a phony target. It adds itself to HOST_TESTS, QEMU_TESTS or LONG_TESTS, and the
# Debian packages that it needs to TEST_PACKAGES. Suites run side by side.

HOST_TESTS :=
QEMU_TESTS :=
LONG_TESTS :=
TEST_PACKAGES = gcc clang$(LLVM) lld$(LLVM) llvm$(LLVM) libclang-rt$(LLVM)-dev libcmocka-dev \
	pkgconf $(foreach b,$(BOARDS),$($b.packages))

.PHONY: test test-long test-host test-qemu test-packages
test: test-packages ## run the host tests, then boot every board under QEMU
	@$(MAKE) -j$(JOBS) --output-sync=target test-host test-qemu

test-long: test-packages ## run the tests that are too long for every change
	@$(MAKE) -j$(JOBS) --output-sync=target $(LONG_TESTS)

test-packages:
	@$(NEED) $(sort $(TEST_PACKAGES))

.SECONDEXPANSION:
test-host: $$(HOST_TESTS)
test-qemu: $$(QEMU_TESTS)
