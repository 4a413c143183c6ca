# SPDX-License-Identifier: MIT
# This file of the workload has floating point, where there is a C library.
build/virt-aarch64/%/workload/libc.c.o: virt-aarch64.cflags := \
	$(filter-out -mgeneral-regs-only,$(virt-aarch64.cflags))

build/virt-aarch64/%/reserve.S.o: QEMU_TABLE_SIZE := 65536
