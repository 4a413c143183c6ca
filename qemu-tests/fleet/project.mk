# SPDX-License-Identifier: MIT
# Three releases crash in many ways on two architectures, and their uploads are triaged.
include tools/project.mk

TEST_PACKAGES += jq xxd gdb-multiarch

fleet_releases := 1.9 1.10 2.0
fleet_boards := mps2-an386 virt-riscv32
fleet_sources = $(addprefix qemu-tests/fleet/,release-$1.c firmware.c bugs.c)

# $(call fleet_release,FLEET,RELEASE,BOARD,IMAGE)
define fleet_release
ifndef build/$3/$4/fleet-$2.defined
build/$3/$4/fleet-$2.defined := 1
$(call qemu_program,$3,$4,fleet-$2,$(call fleet_sources,$2))
endif
build/tests/$1/releases/$2/$3.log: build/$3/$4/fleet-$2.elf
	$(Q)mkdir -p $$(@D) && cp $$< $$(@:.log=.elf) && qemu-tests/run $$< $($3.qemu) >$$@
build/tests/$1/uploads: build/tests/$1/releases/$2/$3.log
endef

# $(call fleet,FLEET,COMPILER AND LEVEL OF EACH RELEASE)
define fleet
$(foreach n,1 2 3,
$(call fleet_release,$1,$(word $n,$(fleet_releases)),mps2-an386,$(word $n,$2)-packed)
$(call fleet_release,$1,$(word $n,$(fleet_releases)),virt-riscv32,$(word $n,$2)-packed))
build/tests/$1/uploads: qemu-tests/fleet/generate qemu-tests/fleet/plan
	$(Q)qemu-tests/fleet/generate $$(@D) $(fleet_boards) || { rm -rf $$@; exit 1; }
.PHONY: test-$1
test-$1: build/tests/$1/uploads $(TOOL_TEST)
	$(Q)qemu-tests/fleet/check $(TOOL_TEST) $$(<D)
endef

$(eval $(call fleet,fleet,gcc-O2 gcc-O2 gcc-O2))
$(eval $(call fleet,fleet-rebuilt,gcc-O2 clang-Os gcc-Os))

.PHONY: test-fleet-page test-fleet-gdb
test-fleet-page: build/tests/fleet/uploads $(TOOL)
	@$(NEED) chromium
	$(Q)qemu-tests/fleet/browse $(TOOL) $(<D)
test-fleet-gdb: build/mps2-an386/gcc-O2-packed/fleet-2.0.elf $(TOOL)
	$(Q)qemu-tests/fleet/fetch $(TOOL) $< $(mps2-an386.qemu)

QEMU_TESTS += test-fleet test-fleet-gdb
LONG_TESTS += test-fleet-rebuilt test-fleet-page

$(eval $(call tidy,qemu-fleet,$(wildcard qemu-tests/fleet/*.c), \
	$(wordlist 2,99,$(pc.clang)) $(filter-out -W%,$(call qemu_cflags,pc,clang-O2))))
