# SPDX-License-Identifier: MIT
include host-tests/support/support.mk

TEST_PACKAGES += libdw-dev libelf-dev libssl3 libstdc++6
test-oracle.compilers := plain
test-oracle.libs := -ldw -lelf
$(eval $(call host_suite,oracle,host-tests/oracle/oracle.c))
