# SPDX-License-Identifier: MIT
ifndef program_suite
include host-tests/support/support.mk

# $(eval $(call program_suite,NAME,ARCH,ASSEMBLER,CFLAGS)): the suite in host-tests/ARCH, and its
# cases.S at the addresses of support/target.h.
define program_suite
build/tests/$1/cases.elf: host-tests/$2/cases.S $(wildcard arch/$2/include/unspool/*.h)
	@mkdir -p $$(@D)
	$(Q)$3 $(call includes,$2) -c $$< -o $$@.obj
	$(Q)ld.lld$(LLVM) -e 0 -Ttext=0x10000000 --section-start=.eh_frame=0x10020000 $$@.obj -o $$@
	$(Q)for s in .text .eh_frame; do llvm-objcopy$(LLVM) -O binary -j $$$$s $$@ $$@$$$$s; done

test-$1.arch := $2
test-$1.compilers := gcc
test-$1.cflags = $$(SUPPORT_CFLAGS) $4 -DCASES='"build/tests/$1/cases.elf"' \
	-DNM='"llvm-nm$(LLVM)"'
test-$1.needs := build/tests/$1/cases.elf
$$(eval $$(call host_suite,$1,host-tests/$2/main.c))
endef
endif
