# SPDX-License-Identifier: MIT
include host-tests/support/support.mk
include tools/project.mk

TEST_PACKAGES += libunicorn-dev nasm libc6-dev libstdc++6

analysis_dir := host-tests/analysis
analysis_out := build/tests/analysis

# For each kind of image: the board whose compilers build it, and flags of its own.
analysis.thumb := mps2-an385
analysis.thumb1 := microbit
analysis.riscv32 := virt-riscv32
analysis.riscv64 := virt-riscv64
analysis.aarch64 := virt-aarch64
analysis.x86_64 := pc

# $(call analysis_cc,KIND,COMPILER), and $(call analysis_library,KIND,FILE) for a prebuilt one.
analysis_cc = $($(analysis.$1).$2) $($(analysis.$1).cflags)
analysis_library = $(shell $(call analysis_cc,$1,gcc) -print-file-name=$2)
analysis_link = ld.lld$(LLVM) -z noexecstack -e 0 -o $@

# The constructs in code/. The distance to .far calls for a veneer.
analysis_code := thumb riscv32 riscv64 aarch64 x86_64
define analysis_code_rule
$(analysis_out)/$1.elf: $(analysis_dir)/code/$(patsubst riscv%,riscv,$1).S $(analysis_dir)/code/macros.h
	@mkdir -p $$(@D)
	$(Q)$(call analysis_cc,$1,clang) -c $$< -o $$@.o
	$(Q)$$(analysis_link) -Ttext=0x10000 --section-start=.far=0x30000000 \
		--section-start=.data=0x20000 $$@.o $$(filter %.o,$$^) \
		$$(call analysis_library,$(if $(filter thumb,$1),thumb1,$1),libgcc.a)
endef
$(foreach k,$(analysis_code),$(eval $(call analysis_code_rule,$k)))

$(analysis_out)/x86_64.elf: $(analysis_out)/stubs.o
$(analysis_out)/stubs.o: $(analysis_dir)/code/stubs.asm
	@mkdir -p $(@D)
	$(Q)nasm -f elf64 $< -o $@

test-analysis.compilers := gcc
test-analysis.cflags = $(TOOL_CFLAGS) '-DIMAGES="$(analysis_out)"'
test-analysis.libs = $(TOOL_LIBS) -lunicorn
test-analysis.needs := $(analysis_code:%=$(analysis_out)/%.elf)
$(eval $(call host_suite,analysis,$(wildcard $(analysis_dir)/*.c)))
build/tests/gcc/test-analysis: $(TOOL_TEST_ARCHIVE)
