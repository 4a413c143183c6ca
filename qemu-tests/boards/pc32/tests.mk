# SPDX-License-Identifier: MIT
.PHONY: test-pc32-repairs test-pc32-gdb
test-pc32: test-pc32-repairs
test-pc32-repairs: build/pc32/gcc-O2-pic-packed/kernel.elf
	$(Q)$(call qemu_check,pc32,gcc-O2-pic-packed,nasm_stub_undeclared)

test-long-pc32: test-pc32-gdb
test-pc32-gdb: build/pc32/gcc-O2-direct/kernel.elf
	$(Q)MIN_STOPS=25 qemu-tests/boards/pc/gdb-check $< $(pc32.qemu)
