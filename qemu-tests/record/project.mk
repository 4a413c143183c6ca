# SPDX-License-Identifier: MIT
# On each architecture: crash, reset, report on the next boot, and decode.
include tools/project.mk

TEST_PACKAGES += gdb-multiarch jq

# $(call record_test,SUITE,BOARD,IMAGE)
define record_test
$(call qemu_program,$2,$3,record,qemu-tests/record/firmware.c)
.PHONY: test-record-$2-$3
$1: test-record-$2-$3
test-record-$2-$3: build/$2/$3/record.elf $(TOOL)
	$(Q)LLVM=$(LLVM) qemu-tests/record/check $(TOOL) $$< $($2.qemu)
endef

# $(call record_tests,BOARD,TABLE). GDB cannot read a .debug_frame that is loaded.
define record_tests
$(call record_test,test-record-qemu,$1,gcc-O2-$2)
$(call record_test,test-long-record,$1,clang-Os-$2)
endef

$(foreach b,pc virt-aarch64 virt-riscv64 virt-riscv32,$(eval $(call record_tests,$b,direct)))
$(foreach b,microbit mps2-an386,$(eval $(call record_tests,$b,packed)))

$(eval $(call record_test,test-long-record,vexpress-a9,gcc-Os-thumb-packed))
$(eval $(call record_test,test-long-record,pc32,gcc-O2-direct))

.PHONY: test-record-qemu test-long-record
QEMU_TESTS += test-record-qemu
LONG_TESTS += test-long-record

$(eval $(call tidy,qemu-record,qemu-tests/record/firmware.c, \
	$(wordlist 2,99,$(pc.clang)) $(filter-out -W%,$(call qemu_cflags,pc,clang-O2))))
