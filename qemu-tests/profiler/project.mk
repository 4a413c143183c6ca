# SPDX-License-Identifier: MIT
# A sampling profiler on a Cortex-M4, where QEMU's timer counts instructions.

$(eval $(call qemu_program,mps2-an386,gcc-O2-packed,profiler,qemu-tests/profiler/profiler.c))

QEMU_TESTS += test-profiler
.PHONY: test-profiler
test-profiler: build/mps2-an386/gcc-O2-packed/profiler.elf $(TOOL)
	$(Q)qemu-tests/profiler/check $(TOOL) $< $(mps2-an386.qemu)

$(eval $(call tidy,qemu-profiler,qemu-tests/profiler/profiler.c, \
	$(wordlist 2,99,$(mps2-an386.clang)) $(filter-out -W%,$(call qemu_cflags,mps2-an386,clang-O2))))
