# SPDX-License-Identifier: MIT
exidx_image := build/mps2-an386/gcc-O2-exidx-direct
libgcc_test := qemu-tests/boards/cortex-m/libgcc/libgcc.c

$(eval $(call qemu_program,mps2-an386,$(notdir $(exidx_image)),libgcc,$(libgcc_test)))
$(eval $(call tidy,qemu-libgcc,$(libgcc_test),$(wordlist 2,99,$(mps2-an386.clang)) \
	$(filter-out -W%,$(call qemu_cflags,mps2-an386,clang-O2))))

# An image with .ARM.exidx works beside libgcc's unwinder, and does not bring it in by itself.
.PHONY: test-mps2-an386-libgcc
test-mps2-an386: test-mps2-an386-libgcc
test-mps2-an386-libgcc: $(exidx_image)/libgcc.elf $(exidx_image)/kernel.elf
	$(Q)qemu-tests/run $< $(mps2-an386.qemu) | tee $<.log | grep '^same frames' || ! cat $<.log
	$(Q)readelf -u $< | grep -A1 '<large_frame>' | grep -q 'index: 1'
	$(Q)! llvm-nm$(LLVM) $(exidx_image)/kernel.elf | grep _Unwind_

# The same program counts instructions for the other set-ups.
counted_images := gcc-O2-exidx-packed gcc-O2-exidx-mapped
$(foreach i,$(counted_images),$(eval $(call qemu_program,mps2-an386,$i,libgcc,$(libgcc_test))))

.PHONY: bench-cortex-m
bench-cortex-m: $(exidx_image)/libgcc.elf $(counted_images:%=build/mps2-an386/%/libgcc.elf) ## count instructions a frame on a Cortex-M4, beside libgcc
	$(Q)for elf in $^; do printf '%s: ' $$elf && \
		qemu-tests/run $$elf $(mps2-an386.qemu) | grep '^same frames' || exit; done

# The small configurations read no code. A repaired table has no need to; .ARM.exidx says "?".
small_options = -DCONFIG_UNSPOOL $(patsubst %,-DCONFIG_UNSPOOL_%=1,$1 HOOKS TASKS)
mps2-an386.ehabi.library_cflags := $(call small_options,EHABI FRAGMENT)
mps2-an386.ehabi.min_sure := 5
mps2-an386.table.library_cflags := $(call small_options,PACKED NAMES)

define small_steps
$(call qemu_program,mps2-an386,$1,kernel,$(call qemu_kernel,mps2-an386))
.PHONY: test-mps2-an386-$1
test-long-mps2-an386: test-mps2-an386-$1
test-mps2-an386-$1: build/mps2-an386/$1/kernel.elf
	$(Q)$$(call qemu_check,mps2-an386,$1,every_instruction)
endef
$(foreach i,gcc-O2-exidx-ehabi-direct clang-Os-table-packed,$(eval $(call small_steps,$i)))

# The Cortex-M3 has nothing that the M4 lacks, so it boots in the long tests only.
test-long-mps2-an385: test-mps2-an385-demo

# The M55 crashes once in "make test", and the M7 in the long tests.
QEMU_TESTS += test-mps3-an547-demo
test-long-mps2-an500: test-mps2-an500-demo
