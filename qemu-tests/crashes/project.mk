# SPDX-License-Identifier: MIT
# The worst crashes under default settings: see crashes.h. An image has the port in plain.c or full.c.
include tools/project.mk

crash_scenarios := $(wildcard qemu-tests/crashes/scenarios/*.c)
crash_sources := $(addprefix qemu-tests/kernel/,main.c expect.c crash.c) \
	qemu-tests/crashes/hooks.c $(crash_scenarios)
crash_library := $(shell find core arch port -name '*.[chS]')

# The watchdog's clock counts instructions, as the other boards' do anyway.
pc.crash_qemu := -icount shift=0,sleep=off
pc32.crash_qemu := $(pc.crash_qemu)

# $(call crash_image,BOARD,IMAGE,NAME,SOURCES,TABLES) is qemu_program, linked by "unspool link".
define crash_image
$(call qemu_object_rules,$1,$2,$(call qemu_objects,$1,$2)/objects)
$(call qemu_objects,$1,$2)/objects/qemu-tests/crashes/%: QEMU_CFLAGS := -Iqemu-tests/crashes
build/$1/$2/$3.elf: $(filter-out %.a %/reserve.S.o,$(call qemu_inputs,$1,$2,$4)) \
		$(call qemu_files,$1,*.ld) $(crash_library) $(TOOL)
	@mkdir -p $$(@D)
	$(Q)$$(MAKE) -f qemu-tests/crashes/Makefile UNSPOOL=$(TOOL) UNSPOOL_BUILD=$$(@:.elf=) \
		UNSPOOL_TABLES=$5 CC='$($1.$(call qemu_compiler,$2))' \
		CFLAGS='$($1.cflags) $$(call qemu_option,$1,$2,cflags) -ffreestanding -g' \
		LINK='$$(call qemu_link.$(call qemu_compiler,$2),$1,$2) $$(filter %.o,$$^) $$($1.libs) -o $$@'
endef

# $(eval $(call crash_test,SUITE,BOARD,IMAGE,PORT))
define crash_test
$(call crash_image,$2,$3,crashes-$4,$(crash_sources) qemu-tests/crashes/$4.c,$(if \
	$(call qemu_is_packed,$3),packed,eh_frame))
.PHONY: test-crashes-$2-$3-$4
$1: test-crashes-$2-$3-$4
test-crashes-$2-$3-$4: build/$2/$3/crashes-$4.elf
	$(Q)NM=llvm-nm$(LLVM) qemu-tests/crashes/check $(TOOL) $$< $($2.qemu) $($2.crash_qemu)
endef

# $(eval $(call ram_test,SUITE,IMAGE,TABLES))
define ram_test
$(call crash_image,microbit,$2,ram,qemu-tests/crashes/ram/firmware.c,$3)
.PHONY: test-crashes-ram-$3
$1: test-crashes-ram-$3
test-crashes-ram-$3: build/microbit/$2/ram.elf
	$(Q)qemu-tests/crashes/ram/check $(TOOL) $$< $(microbit.qemu)
endef

$(eval $(call ram_test,test-crashes,gcc-Os-direct,none))
$(eval $(call ram_test,test-long-crashes,gcc-Os-packed,packed))

# Each is BOARD/IMAGE/PORT.
CRASH_IMAGES := mps2-an386/gcc-O2-packed/plain virt-riscv64/gcc-O2-direct/full
LONG_CRASH_IMAGES := microbit/gcc-Os-packed/plain mps2-an385/gcc-O0-packed/plain \
	mps2-an500/clang-Os-packed/plain mps2-an505/clang-Os-packed/full mps3-an547/gcc-O2-packed/full \
	virt-riscv32/gcc-O2-packed/plain virt-aarch64/gcc-O2-packed/plain \
	virt-aarch64/clang-O2-direct/full pc/gcc-O2-direct/full pc/clang-O2-packed/plain \
	pc32/gcc-O2-pic-packed/plain vexpress-a9/gcc-O2-packed/plain

crash_part = $(word $1,$(subst /, ,$2))
crash_tests = $(foreach i,$2,$(eval \
	$(call crash_test,$1,$(call crash_part,1,$i),$(call crash_part,2,$i),$(call crash_part,3,$i))))
$(call crash_tests,test-crashes,$(CRASH_IMAGES))
$(call crash_tests,test-long-crashes,$(LONG_CRASH_IMAGES))

.PHONY: test-crashes test-long-crashes
QEMU_TESTS += test-crashes
LONG_TESTS += test-long-crashes

$(foreach b,pc mps2-an505,$(eval $(call tidy,qemu-crashes-$b, \
	$(wildcard qemu-tests/crashes/*.c qemu-tests/crashes/ram/*.c) $(crash_scenarios), \
	$(wordlist 2,99,$($b.clang)) -Iqemu-tests/crashes $(filter-out -W%,$(call qemu_cflags,$b,clang-O2)))))
