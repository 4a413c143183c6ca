# SPDX-License-Identifier: MIT
include host-tests/support/support.mk

test-port.cflags = $(SUPPORT_CFLAGS)
test-port.libs := -pthread
$(eval $(call host_suite,port,$(wildcard host-tests/port/*.c)))
$(eval $(call tidy,posix,$(wildcard port/posix/*.c),-std=gnu11 $(call includes,$(host.arch))))
