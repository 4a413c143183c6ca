# SPDX-License-Identifier: MIT
include host-tests/code/program.mk

$(foreach x,32 64,$(eval $(call program_suite,riscv$x,riscv, \
	$(virt-riscv$x.clang) -march=rv$xgc,-DUNSPOOL_RISCV_XLEN=$x)))
