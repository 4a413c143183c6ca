# SPDX-License-Identifier: MIT
# The library asks for nothing that a fault handler lacks, however it is built.

FREESTANDING_CHECK := LLVM=$(LLVM) host-tests/freestanding/check

# Not a board: the least that a RISC-V processor may have.
rv32i.arch := riscv
rv32i.gcc := $(virt-riscv32.gcc)
rv32i.clang := $(virt-riscv32.clang)
rv32i.cflags := $(patsubst -march=%,-march=rv32i,$(virt-riscv32.cflags))

# clang has no such reports, and clang-tidy looks for recursion.
freestanding.gcc := -fcallgraph-info=su

# Only a cast can lead to an unaligned access, which these two do not have.
freestanding.microbit := -Wcast-align -Werror=cast-align
freestanding.rv32i := $(freestanding.microbit)

# $(eval $(call freestanding,BOARD,COMPILER,LEVEL))
define freestanding
$(call library,build/freestanding/$1-$2-$3,$1,$($1.$2),-$3 -g0 $(freestanding.$2) $(freestanding.$1))
.PHONY: test-freestanding-$1-$2-$3
test-freestanding-all: test-freestanding-$1-$2-$3
test-freestanding-$1-$2-$3: build/freestanding/$1-$2-$3/libunspool.a
	$(Q)CPU=$(patsubst -mcpu=%,%,$(filter -mcpu=%,$($1.cflags))) \
		$(FREESTANDING_CHECK) $($1.arch) $$<
endef

$(foreach b,$(BOARDS) rv32i,$(foreach c,$(COMPILERS),$(foreach o,O0 O1 O2 O3 Os, \
	$(eval $(call freestanding,$b,$c,$o)))))

# $(call check_options,off or alone,BOARD,COMPILER)
check_options = LLVM=$(LLVM) host-tests/freestanding/options $1 build/option-builds/$1-$2-$3 $($2.arch) \
	$($2.$3) $(call library_flags,$2,$($2.$3)) -g0

HOST_TESTS += test-freestanding test-options
LONG_TESTS += test-freestanding-all test-options-all
.PHONY: test-freestanding test-freestanding-all test-freestanding-offender test-options \
	test-options-all

test-freestanding: $(addprefix test-freestanding-,offender pc-clang-O0 rv32i-gcc-Os \
	virt-aarch64-gcc-O0 microbit-gcc-Os microbit-clang-O0)

test-freestanding-offender:
	@mkdir -p build/offender
	$(Q)$(pc.gcc) -fcallgraph-info=su -c host-tests/freestanding/offender.c -o build/offender/core.o
	$(Q)! $(FREESTANDING_CHECK) x86_64 build/offender/core.o 2>build/offender/log
	$(Q)test "$$(grep -c '^build/offender/core.o: ' build/offender/log)" = 3

test-options:
	$(Q)$(call check_options,off,pc,clang)

test-options-all:
	$(Q)set -e; $(foreach m,off alone,$(foreach b,pc microbit virt-riscv32 virt-aarch64, \
		$(call check_options,$m,$b,gcc);))

$(eval $(call tidy,offender,host-tests/freestanding/offender.c,-std=gnu11))
