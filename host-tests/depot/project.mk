# SPDX-License-Identifier: MIT
include host-tests/support/support.mk
include tools/project.mk

test-depot.compilers := gcc
test-depot.libs := -pthread
$(eval $(call host_suite,depot,host-tests/depot/depot.c))

build/tests/depot-program: host-tests/depot/program.c build/host/libunspool.a
	@mkdir -p $(@D)
	$(Q)$(host.gcc) -O2 $(call test_flags,program) -fpie -pie -Wl,--build-id $^ -o $@
$(eval $(call tidy,depot-program,host-tests/depot/program.c,$$(call test_flags,program)))

HOST_TESTS += test-depot-decode
.PHONY: test-depot-decode
test-depot-decode: $(TOOL) build/tests/depot-program
	$(Q)host-tests/depot/check $^
