# SPDX-License-Identifier: MIT
# The ports for RTOSes, on a scheduler of our own. The images share libraries with the boards' tests.

rtos_dir := qemu-tests/freertos
rtos_sources = $(wildcard $(rtos_dir)/*.c $(rtos_dir)/$($1.arch)/*.[cS])
rtos_includes = -I$(rtos_dir) -I$(rtos_dir)/$($1.arch) -Iport/freertos

# $(eval $(call freertos,BOARD,IMAGE,SUITE))
define freertos
$(call qemu_program,$1,$2,freertos,$(addprefix qemu-tests/kernel/,main.c port.c expect.c crash.c) \
	$(call rtos_sources,$1))
$(call qemu_objects,$1,$2)/objects/$(rtos_dir)/%.o: QEMU_CFLAGS := $(call rtos_includes,$1)

.PHONY: test-freertos-$1-$2
$3: test-freertos-$1-$2
test-freertos-$1-$2: build/$1/$2/freertos.elf
	$(Q)NM=llvm-nm$(LLVM) qemu-tests/check -t $(call qemu_table,$2) \
		$$(addprefix -s ,$$(SCENARIO)) $$< $($1.qemu)
endef

$(eval $(call freertos,microbit,gcc-Os-packed,test-freertos))
$(eval $(call freertos,mps2-an386,gcc-O2-direct,test-freertos))
$(eval $(call freertos,mps2-an505,clang-Os-packed,test-freertos))
$(eval $(call freertos,virt-riscv32,clang-O2-fp-smp-direct,test-freertos))
$(eval $(call freertos,virt-riscv64,gcc-O2-fp-smp-direct,test-freertos))

$(eval $(call freertos,mps2-an385,clang-O2-direct,test-long-freertos))
$(eval $(call freertos,mps2-an505,gcc-Os-lto-packed,test-long-freertos))
$(eval $(call freertos,virt-riscv32,gcc-O0-direct,test-long-freertos))
$(eval $(call freertos,virt-riscv64,gcc-O2-lto-direct,test-long-freertos))

.PHONY: test-freertos test-long-freertos
QEMU_TESTS += test-freertos
LONG_TESTS += test-long-freertos

$(foreach b,mps2-an505 virt-riscv32,$(eval $(call tidy,freertos-$b, \
	$(filter %.c,$(call rtos_sources,$b)),$(wordlist 2,99,$($b.clang)) $(call rtos_includes,$b) \
	$(filter-out -W%,$(call qemu_cflags,$b,clang-O2)))))
