# SPDX-License-Identifier: MIT
include host-tests/code/program.mk

$(eval $(call program_suite,aarch64,aarch64,$(virt-aarch64.clang)))
