# SPDX-License-Identifier: MIT
include host-tests/support/support.mk

test-minimal.arch := x86_64
test-minimal.compilers := gcc
$(eval $(call library,build/tests/minimal,host,$(flavour.gcc),-DCONFIG_UNSPOOL -DCONFIG_UNSPOOL_DWARF=1))
$(eval $(call host_suite,minimal,host-tests/minimal/minimal.c host-tests/core/fixture.c))
build/tests/gcc/test-minimal: build/tests/minimal/libunspool.a
