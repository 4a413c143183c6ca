# SPDX-License-Identifier: MIT
include host-tests/support/support.mk

test-foreign.arch := cortex-m
test-foreign.compilers := clang
$(eval $(call host_suite,foreign,host-tests/foreign/foreign.c))
