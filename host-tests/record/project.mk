# SPDX-License-Identifier: MIT
include host-tests/support/support.mk

test-record.arch := cortex-m
test-record.compilers := gcc
test-record.cflags = -O1 $(SUPPORT_CFLAGS)
$(eval $(call host_suite,record,host-tests/record/record.c))
