# SPDX-License-Identifier: MIT
# Under -icount one hart that spins starves the other, so these run without it.
two_hart_scenarios := $(shell sed -n 's/^CPU_SCENARIO(\(.*\))/\1/p' qemu-tests/scenarios/cpus.c)

define two_harts
.PHONY: test-$1-harts
test-$1: test-$1-harts
test-$1-harts: build/$1/$2/kernel.elf
	$(Q)for s in $(two_hart_scenarios); do NM=llvm-nm$(LLVM) qemu-tests/check -s $$$$s $$< \
		$(filter-out -icount shift=%,$($1.qemu)) -smp 2 || exit; done
endef

$(foreach b,virt-riscv32 virt-riscv64,$(eval $(call two_harts,$b,$(firstword $($b.images)))))
