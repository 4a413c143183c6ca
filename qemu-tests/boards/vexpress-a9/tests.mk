# SPDX-License-Identifier: MIT
QEMU_TESTS += test-vexpress-a9
.PHONY: test-vexpress-a9-modes
test-vexpress-a9: test-vexpress-a9-modes
test-vexpress-a9-modes: build/vexpress-a9/gcc-O2-packed/kernel.elf
	$(Q)$(call qemu_check,vexpress-a9,gcc-O2-packed,abort_in_fiq_in_system_call)
