# SPDX-License-Identifier: MIT
# What docs/size.md publishes.

SIZES :=

# $(eval $(call size_image,NAME,COMPILER COMMAND,TABLES,MACROS OF image.c))
define size_image
SIZES += $1
build/size/$1/figures: build/host/unspool size-sources
	@mkdir -p $$(@D)
	$(Q)LLVM=$(LLVM) tools/size/measure-image $$(@D) '$2' $3 $4 >$$@
endef

size.thumb := arm-none-eabi-gcc -mthumb
size.rv32 := $(virt-riscv32.gcc) -march=rv32imac -mabi=ilp32
size.rv64 := $(virt-riscv64.gcc) -march=rv64imac -mabi=lp64 -mcmodel=medany
size.x86_64 := $(pc.gcc) -mno-red-zone -mgeneral-regs-only
size.aarch64 := $(virt-aarch64.gcc) -mgeneral-regs-only

$(eval $(call size_image,cortex-m4-store,$(size.thumb) -mcpu=cortex-m4,none,STORE))
$(eval $(call size_image,cortex-m4-console,$(size.thumb) -mcpu=cortex-m4,packed,WRITE))
$(eval $(call size_image,cortex-m4-both,$(size.thumb) -mcpu=cortex-m4,packed,WRITE STORE))
$(eval $(call size_image,cortex-m0-both,$(size.thumb) -mcpu=cortex-m0,packed,WRITE STORE))
$(eval $(call size_image,rv32-both,$(size.rv32),packed,WRITE STORE))
$(foreach a,x86_64 aarch64 rv64,$(foreach t,packed eh_frame, \
	$(eval $(call size_image,$a-$t,$(size.$a),$t,WRITE))))

# $(eval $(call size_walk,NAME,KCONFIG OPTIONS)): the whole library for x86_64. None means all.
define size_walk
SIZES += $1
$(call library,build/size/$1,pc,$(pc.gcc),-Os -g0 -fcallgraph-info=su \
	$(if $2,-DCONFIG_UNSPOOL $(2:%=-DCONFIG_UNSPOOL_%=1)))
build/size/$1/figures: build/size/$1/libunspool.a $(wildcard tools/size/*)
	$(Q)$(pc.gcc) $$(call library_flags,pc,$(pc.gcc)) -c tools/size/cursor.c -o $$(@D)/cursor.o
	$(Q)tools/size/measure-walk $$(@D) >$$@
endef

$(eval $(call size_walk,x86_64-dwarf,DWARF EXPRESSIONS))
$(eval $(call size_walk,x86_64-default,))

SIZE_FIGURES := $(SIZES:%=build/size/%/figures)

.PHONY: size size-publish size-sources
size: ## print code and stack sizes, and fail past those in docs/size.md
	@$(MAKE) -j$(JOBS) $(SIZE_FIGURES)
	@awk '{ printf "%-24s %6s %6s\n", $$1, $$2, $$3 }' $(SIZE_FIGURES)
	@cat $(SIZE_FIGURES) | tools/size/compare docs/size.md

size-publish: $(SIZE_FIGURES) ## write the current sizes into docs/size.md
	@cat $^ | tools/size/compare --publish docs/size.md

$(eval $(call tidy,size,tools/size/cursor.c,-std=gnu11 $(call includes,x86_64)))
$(eval $(call tidy,size-image,tools/size/images/image.c,-std=gnu11 -DWRITE $(call includes,x86_64)))
