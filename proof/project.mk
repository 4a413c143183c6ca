# SPDX-License-Identifier: MIT
# The proofs that docs/proof.md describes.

TABLE_SIZE ?= 4096

# A processor is its folder in arch/, then the flags that select it.
proof.cortex-m0 := cortex-m --target=thumbv6m-none-eabi
proof.cortex-m4 := cortex-m --target=thumbv7em-none-eabi
proof.cortex-m33 := cortex-m --target=thumbv8m.main-none-eabi
proof.rv32 := riscv --target=riscv32-none-elf -march=rv32imac
proof.rv64 := riscv --target=riscv64-none-elf -march=rv64imac
proof.aarch64 := aarch64 --target=aarch64-none-elf
proof.x86_64 := x86_64 --target=x86_64-none-elf

# A proof is named PROGRAM/PROCESSOR/KIND, where the kind of table is plain or rich.
proof_part = $(word $1,$(subst /, ,$*))
proof_processor = $(proof.$(call proof_part,2))
proof_arguments = build/$@ proof/$(call proof_part,1).c $(firstword $(proof_processor)) \
	'$(CLANG) $(wordlist 2,9,$(proof_processor)) -DTABLE_SIZE=$(TABLE_SIZE) \
	-DRICH_TABLE=$(if $(filter rich,$(call proof_part,3)),1,0)'

PROOFS := walk/cortex-m4/plain print/cortex-m4/plain store/cortex-m0/plain
ALL_PROOFS := $(PROOFS) $(foreach k,plain rich,walk/cortex-m0/$k \
	$(foreach p,cortex-m4 cortex-m33 rv32 rv64 aarch64 x86_64,walk/$p/$k print/$p/$k))

.PHONY: prove prove-all prove-packages
prove: $(PROOFS:%=prove/%) $(PROOFS:%=weaken/%) ## prove that the Cortex-M4 walk stays in bounds

prove-all: $(ALL_PROOFS:%=prove/%) ## prove the same for every processor

prove-packages:
	@$(NEED) frama-c-base clang$(LLVM)

prove/%: prove-packages
	$(Q)proof/prove $(proof_arguments)
	@echo 'proved: $*'

weaken/%: prove-packages
	@mkdir -p build/$(@D)
	$(Q)proof/weakened $(proof_arguments)
	@echo 'fails without its checks: $*'
