# SPDX-License-Identifier: MIT
include host-tests/support/support.mk

test-quick.compilers := gcc
$(eval $(call host_suite,quick,host-tests/quick/quick.c))
