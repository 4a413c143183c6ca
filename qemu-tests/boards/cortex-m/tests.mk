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
