# SPDX-License-Identifier: MIT
include host-tests/support/support.mk

$(eval $(call host_suite,core,$(wildcard host-tests/core/*.c)))
