# SPDX-License-Identifier: MIT
include host-tests/support/support.mk

test-fast.compilers := gcc
$(eval $(call host_suite,fast,host-tests/fast/backtrace.c))
