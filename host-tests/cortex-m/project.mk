# SPDX-License-Identifier: MIT
include host-tests/support/support.mk

ARM_TESTS := host-tests/cortex-m

# The corpus, as each compiler builds it for each kind of processor.
corpus.m0 := -mcpu=cortex-m0 -mfloat-abi=soft
corpus.m4 := -mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16
corpus.m85 := -march=armv8.1-m.main+pacbti -mfloat-abi=soft -mbranch-protection=pac-ret
ARM_CORPUS := $(patsubst %,build/tests/cortex-m/%.elf,clang-m85-O2 \
	$(foreach c,$(COMPILERS),$c-m0-O0 $c-m0-Os $c-m4-O0 $c-m4-O2))

build/tests/cortex-m/%.elf: $(ARM_TESTS)/corpus.cc
	@mkdir -p $(@D)
	$(Q)$(microbit.$(word 1,$(subst -, ,$*))) -mthumb $(corpus.$(word 2,$(subst -, ,$*))) \
		-$(word 3,$(subst -, ,$*)) -g -funwind-tables -fexceptions -c $< -o $@.o
	$(Q)ld.lld$(LLVM) -e 0 -Ttext=0x10000000 --defsym=callee=0x10000001 \
		--unresolved-symbols=ignore-all $@.o -o $@

test-cortex-m.arch := cortex-m
test-cortex-m.compilers := gcc
test-cortex-m.cflags = $(SUPPORT_CFLAGS)
test-cortex-m.libs := -ldw -lelf
test-cortex-m.needs := $(ARM_CORPUS)
$(eval $(call host_suite,cortex-m,$(ARM_TESTS)/main.c))

fuzz-ehabi.arch := cortex-m
$(eval $(call fuzz_target,ehabi,$(ARM_TESTS)/fuzz.c))
