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

# All of each toolchain's prebuilt C library, and the core as clang builds it.
analysis_kinds := $(analysis_code) thumb1
analysis_libc = $(if $(filter riscv%,$1),/usr/lib/picolibc/riscv64-unknown-elf/lib/$(shell \
	$(call analysis_cc,$1,gcc) -print-multi-directory)/libc.a,$(call analysis_library,$1,libc.a))

$(analysis_out)/libc-%.elf:
	@mkdir -p $(@D)
	$(Q)$(analysis_link) --unresolved-symbols=ignore-all --allow-multiple-definition \
		$(if $(filter aarch64 x86_64,$*),$(foreach s,_init _fini _start _DYNAMIC,--defsym=$s=0)) \
		--whole-archive $(call analysis_libc,$*) --no-whole-archive \
		$(wildcard $(foreach l,libgcc.a libgcc_eh.a,$(call analysis_library,$*,$l))) 

$(analysis_out)/clang-%.elf: $(wildcard core/*.c core/*/*.c core/*/*/*.c)
	@mkdir -p $(@D)
	$(Q)$(call analysis_cc,$*,clang) -Os -g -ffreestanding $(call includes,$($(analysis.$*).arch)) \
		-c arch/$($(analysis.$*).arch)/core.c -o $@.o
	$(Q)$(analysis_link) --unresolved-symbols=ignore-all $@.o

test-analysis.compilers := gcc
test-analysis.cflags = $(TOOL_CFLAGS) '-DIMAGES="$(analysis_out)"' '-DOBJDUMP="llvm-objdump$(LLVM)"' \
	'-DSYSTEM_LIBC="$(call analysis_library,x86_64,libc.so.6)"' \
	'-DSYSTEM_LIBSTDCXX="$(call analysis_library,x86_64,libstdc++.so.6)"'
test-analysis.libs = $(TOOL_LIBS) -lunicorn
test-analysis.needs := $(patsubst %,$(analysis_out)/%.elf,$(analysis_code) $(analysis_kinds:%=libc-%))
$(eval $(call host_suite,analysis,$(filter-out %/stripped.c,$(wildcard $(analysis_dir)/*.c))))

# The comparison with stripped CFI analyses each library twice.
test-long-analysis.cflags = $(test-analysis.cflags)
test-long-analysis.libs = $(test-analysis.libs)
$(eval $(call test_program,test-long-analysis,gcc, \
	$(patsubst %,$(analysis_dir)/%.c,stripped subject spot machine step)))
$(eval $(call tidy,test-long-analysis,$(analysis_dir)/stripped.c,$$(call test_flags,test-analysis)))
LONG_TESTS += test-long-analysis
.PHONY: test-long-analysis
test-long-analysis: build/tests/gcc/test-long-analysis \
		$(foreach k,$(analysis_kinds),$(analysis_out)/libc-$k.elf $(analysis_out)/clang-$k.elf)
	$(Q)$<

build/tests/gcc/test-analysis build/tests/gcc/test-long-analysis: $(TOOL_TEST_ARCHIVE)
