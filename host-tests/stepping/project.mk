# SPDX-License-Identifier: MIT
# Whole programs, stepped under Unicorn. A build is named MACHINE-COMPILER-LEVEL, then any variants:
#
#	make step-rv32imac-clang-Oz-lto STEP='--all --tables=packed'
include host-tests/support/support.mk
include tools/project.mk

TEST_PACKAGES += libunicorn-dev g++ g++-aarch64-linux-gnu

stepping_dir := host-tests/stepping
stepping_out := build/tests/stepping

# $(eval $(call stepping_machine,NAME,SYSTEM,FLAGS)). Each has its own build of the libraries.
define stepping_machine
stepping.$1.system := $2
stepping.$1.flags := $3
endef
$(eval $(call stepping_machine,m0,arm,-mcpu=cortex-m0))
$(eval $(call stepping_machine,m3,arm,-mcpu=cortex-m3))
$(eval $(call stepping_machine,m4,arm,-mcpu=cortex-m4 -mfloat-abi=soft))
$(eval $(call stepping_machine,m4f,arm,-mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16))
$(eval $(call stepping_machine,m23,arm,-mcpu=cortex-m23))
$(eval $(call stepping_machine,m33f,arm,-mcpu=cortex-m33 -mfloat-abi=hard -mfpu=fpv5-sp-d16))
$(foreach a,i im iac imac,$(eval $(call stepping_machine,rv32$a,riscv32,-march=rv32$a -mabi=ilp32)))
$(foreach a,i im iac imac,$(eval $(call stepping_machine,rv64$a,riscv64,-march=rv64$a -mabi=lp64)))
$(eval $(call stepping_machine,rv32imafc,riscv32,-march=rv32imafc -mabi=ilp32f))
$(eval $(call stepping_machine,rv64gc,riscv64,-march=rv64imafdc -mabi=lp64d))
$(eval $(call stepping_machine,a9,arm,-mcpu=cortex-a9 -mfloat-abi=soft))
$(eval $(call stepping_machine,r5f,arm,-mcpu=cortex-r5 -mfloat-abi=hard -mfpu=vfpv3-d16))
$(eval $(call stepping_machine,a64,aarch64,))
$(eval $(call stepping_machine,x64,x86_64,))
$(eval $(call stepping_machine,x86,i686,))

# A system: the prefix of its GNU tools, which also link for clang, and what the others need.
stepping_picolibc := /usr/lib/picolibc/riscv64-unknown-elf
stepping_bare := -nostartfiles -Wl,-e,_start

stepping.arm.prefix := arm-none-eabi
stepping.arm.cflags := -mthumb -fshort-enums
stepping.arm.clang := --target=arm-none-eabi -idirafter /usr/include/newlib
stepping.arm.clang += $(addprefix -cxx-isystem ,$(wildcard $(addprefix /usr/include/newlib/c++/*,/ /arm-none-eabi)))
stepping.arm.sources := bare.c
stepping.arm.ldflags := $(stepping_bare) -lm --specs=nosys.specs -Wl,--target2=rel

define stepping_riscv
stepping.$1.prefix := riscv64-unknown-elf
stepping.$1.cflags := -mcmodel=medany -isystem $(stepping_picolibc)/include -ftls-model=local-exec
stepping.$1.clang := --target=$1-none-elf
stepping.$1.sources := bare.c
stepping.$1.ldflags = $(stepping_bare) -nodefaultlibs -lc -lgcc -lc \
	-L$(stepping_picolibc)/lib/$$(shell $$(stepping_gnu) -print-multi-directory)
endef
$(foreach s,riscv32 riscv64,$(eval $(call stepping_riscv,$s)))

define stepping_linux
stepping.$1.prefix := $1-linux-gnu
stepping.$1.cflags := -fno-pie
stepping.$1.clang := --target=$1-linux-gnu
stepping.$1.ldflags := -lm -static -Wl,--eh-frame-hdr,-z,norelro
endef
$(foreach s,aarch64 x86_64 i686,$(eval $(call stepping_linux,$s)))

# Variants: flags, and sources of their own.
stepping.lto := -flto
stepping.fp := -fno-omit-frame-pointer
stepping.exidx := -funwind-tables
stepping.save := -msave-restore
stepping.probe := -fstack-clash-protection -fstack-protector-strong
stepping.pac := -mbranch-protection=standard
stepping.nops := -fpatchable-function-entry=2
# A thunk that is both called and jumped to with a frame has no one rule, and so gives a guess.
stepping.thunk := -mindirect-branch=thunk -mfunction-return=thunk -fcf-protection=none \
	-DNO_COMPUTED_GOTO
stepping.retpoline := -mretpoline
stepping.a32.cflags := -marm
stepping.pic.cflags := -fpie
stepping.cxx.sources := cxx-library.cc
stepping.cxx.ldflags := -lstdc++

stepping_builds := \
	m0-gcc-Os m0-clang-Oz m23-gcc-O2 m23-clang-O0 m3-gcc-O0 m3-clang-Oz-lto m4-clang-O2-exidx \
	m4f-gcc-Os-lto m33f-gcc-O1-exidx \
	rv32i-gcc-O2 rv32im-clang-O0 rv32imac-gcc-Os-save rv32imac-clang-Oz-lto \
	rv64i-clang-O2 rv64im-gcc-O3-lto rv64iac-gcc-O1-fp rv64imac-clang-Oz \
	a64-gcc-O0 a64-gcc-O2-cxx a64-gcc-Os-lto-nops a64-gcc-O2-pac-probe a64-clang-Oz-cxx \
	a64-clang-Oz-lto \
	x64-gcc-O2-cxx x64-gcc-Os-lto-thunk x64-clang-O0 x64-clang-Oz-cxx x64-clang-O2-lto-retpoline

# These take a few minutes, and the C++ library for Cortex-M takes 1.5 GB.
stepping_long_builds := \
	m4-gcc-O3 m33f-clang-Oz rv32iac-clang-Oz-save rv32imafc-gcc-O0 x64-gcc-O1-probe-nops \
	m0-gcc-Os-cxx m4f-gcc-O2-cxx m3-clang-Oz-cxx \
	$(foreach m,m0 m23 m3 m4f rv32imac rv64gc a64 x64,$m-gcc-O2-large $m-gcc-Os-lto-large \
		$m-clang-Oz-large $m-clang-O2-fp-large)

# Their C libraries have assembly whose CFI is false, so only the repaired table is held to the truth.
stepping_packed_builds := x86-gcc-O2-pic-cxx a9-gcc-O2-a32 a9-clang-O2-a32 r5f-gcc-Os

STEPPING_CLANG ?= $(CLANG)

# These read the name of the build in $*.
stepping_words = $(subst -, ,$*)
stepping_system = $(stepping.$(firstword $(stepping_words)).system)
stepping_part = $(foreach p,$(stepping_system) $(wordlist 4,9,$(stepping_words)),$(stepping.$p.$1))
stepping_flags = $(stepping.$(firstword $(stepping_words)).flags) -$(word 3,$(stepping_words)) \
	$(foreach v,$(wordlist 4,9,$(stepping_words)),$(stepping.$v)) $(call stepping_part,cflags)
stepping_gnu = $(stepping.$(stepping_system).prefix)-gcc $(stepping_flags)
stepping_is_clang = $(filter clang,$(stepping_words))
stepping_cc = $(if $(stepping_is_clang), \
	$(STEPPING_CLANG) $(call stepping_part,clang) $(stepping_flags),$(stepping_gnu))
stepping_link = $(if $(stepping_is_clang),$(filter-out -Oz -flto -mretpoline,$(stepping_gnu)) \
	-fuse-ld=lld -fno-use-linker-plugin -B$(dir $(realpath $(shell $(STEPPING_CLANG) \
	-print-prog-name=clang)))/,$(stepping_gnu))

# The GNU tools make rules for libraries' code alone unless -g asks. -g1 is the cheapest that does.
$(stepping_out)/%.elf: $(stepping_out)/generate $(wildcard $(stepping_dir)/program/*)
	@rm -rf $(@D)/$* && mkdir -p $(@D)/$*
	$(Q)$< $* $(if $(filter large,$(stepping_words)),90,18) >$(@D)/$*/generated.c
	$(Q)for source in $(@D)/$*/generated.c $(addprefix $(stepping_dir)/program/, \
			main.c c-library.c $(call stepping_part,sources)); do \
		$(stepping_cc) -g1 -D_GNU_SOURCE -I$(stepping_dir)/program -c $$source \
			-o $(@D)/$*/$${source##*/}.o || exit; done
	$(Q)$(stepping_link) -g1 $(@D)/$*/*.o $(call stepping_part,ldflags) \
		-Wl,--gc-sections,-z,noexecstack -o $@ 2>$(@D)/$*/link.log || { cat $(@D)/$*/link.log; false; }

$(stepping_out)/generate: $(stepping_dir)/generate.c
	@mkdir -p $(@D)
	$(Q)$(host.gcc) $(call test_flags,stepping) $< -o $@

# The emulator is too slow under a sanitizer, so this links the command's release build.
stepping.cflags = $(TOOL_CFLAGS)
stepping_sources := $(addprefix $(stepping_dir)/,main.c run.c shadow.c judge.c) \
	host-tests/analysis/machine.c host-tests/analysis/spot.c

$(stepping_out)/step: $(stepping_sources:%.c=$(stepping_out)/%.o) \
		$(TOOL_TARGETS:%=$(stepping_out)/walk.%.o) build/tools/release/libtool.a
	$(Q)$(host.gcc) $^ $(TOOL_LIBS) -lunicorn -o $@
$(stepping_out)/%.o: %.c
	@mkdir -p $(@D)
	$(Q)$(host.gcc) -O1 $(call test_flags,stepping) -MMD -MP -c $< -o $@
$(stepping_out)/walk.%.o: $(stepping_dir)/walk.target.c
	@mkdir -p $(@D)
	$(Q)$(host.gcc) -O1 $(TOOL_CFLAGS) $(call tool_target_flags,$*) $(WARNINGS) -Ihost-tests \
		-MMD -MP -c $< -o $@

HOST_TESTS += test-stepping
.PHONY: test-stepping
test-stepping: $(stepping_out)/step $(stepping_builds:%=$(stepping_out)/%.elf)
	$(Q)$< $(STEP) --at-least=1000000 $(filter %.elf,$^)

# Much outlining leaves false CFI that only a packed table mends: see docs/testing.md.
LONG_TESTS += test-long-stepping
.PHONY: test-long-stepping stepping-long-packages
test-long-stepping: $(stepping_out)/step $(stepping_long_builds:%=$(stepping_out)/%.elf)
	$(Q)$< $(STEP) $(filter-out %-clang-Oz-large.elf,$(filter %.elf,$^))
	$(Q)$< --tables=packed $(STEP) $(filter %-clang-Oz-large.elf,$^)

$(filter $(stepping_out)/m%-cxx.elf $(stepping_out)/x86-%, \
		$(patsubst %,$(stepping_out)/%.elf,$(stepping_long_builds) $(stepping_packed_builds))): | stepping-long-packages
stepping-long-packages:
	@$(NEED) libstdc++-arm-none-eabi-newlib g++-i686-linux-gnu

LONG_TESTS += test-long-stepping-packed
.PHONY: test-long-stepping-packed
test-long-stepping-packed: $(stepping_out)/step $(stepping_packed_builds:%=$(stepping_out)/%.elf)
	$(Q)$< --tables=packed $(STEP) $(filter %.elf,$^)

step-%: $(stepping_out)/step $(stepping_out)/%.elf
	$(Q)$^ $(STEP)

$(eval $(call tidy,test-stepping,$(filter $(stepping_dir)/%,$(stepping_sources)) \
	$(stepping_dir)/generate.c,$$(call test_flags,stepping)))
$(eval $(call tidy,test-stepping-walk,$(stepping_dir)/walk.target.c, \
	$$(TOOL_CFLAGS) $$(call tool_target_flags,x86_64) -Ihost-tests \
	-Xclang -analyzer-config -Xclang ipa=none))
$(eval $(call tidy,test-stepping-program,$(wildcard $(stepping_dir)/program/*.c),-D_GNU_SOURCE))
