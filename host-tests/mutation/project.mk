# SPDX-License-Identifier: MIT
# Breaks a copy of the core on purpose, and requires a suite to notice.
include host-tests/support/support.mk

# $(eval $(call mutant,NAME,SED COMMAND,FLAVOUR,SUITE,TESTS))
define mutant
.PHONY: test-mutant-$1
test-mutants: test-mutant-$1
test-mutant-$1: build/tests/$3/test-$4
	$(Q)host-tests/mutation/mutate build/mutants/$1 '$2' '$5' $(flavour.$3) \
		$$(objects.$3.test-$4) build/tests/libsupport.a build/tests/$3/libunspool.a \
		$$(test-$4.libs) $(SUPPORT_LIBS)
endef

HOST_TESTS += test-mutants
.PHONY: test-mutants

$(eval $(call mutant,minus-one,s/ - !regs->interrupted;/;/,plain,step,*ends_in_a_call*))
$(eval $(call mutant,restore-state,/DW_CFA_restore_state/s/CFA_RESTORE_STATE/CFA_NOTHING/,plain,step,*libm*))
$(eval $(call mutant,stack-bound,s/ && range_holds(range. address) &&/ \&\&/,plain,corrupt,no_damage*))
$(eval $(call mutant,table-bound,s/size > reader_left(r) || //; s/if (size > reader_left(r))/if (0)/,plain,corrupt,no_damage*))
