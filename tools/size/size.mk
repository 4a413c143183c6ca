# SPDX-License-Identifier: MIT
# The configurations whose sizes docs/size.md publishes, all built by gcc at -Os.

WALK_CALLS := unspool_capture_caller unspool_start unspool_next unspool_why
PANIC_CALLS := unspool_capture_caller unspool_panic_at unspool_fault_entry unspool_fault
SIZES :=

# $(call only_options,OPTIONS): flags for these Kconfig options alone. None means the defaults.
only_options = $(if $1,-DCONFIG_UNSPOOL $(1:%=-DCONFIG_UNSPOOL_%=1))

# $(eval $(call size_configuration,NAME,BOARD,OPTIONS,FUNCTIONS THAT THE PROGRAM CALLS))
define size_configuration
SIZES += $1
$(call library,build/size/$1,$2,$($2.gcc),-Os -g0 -fcallgraph-info=su $(call only_options,$3))
build/size/$1/figures: build/size/$1/libunspool.a $(wildcard tools/size/*)
	$(Q)$($2.gcc) $$(call library_flags,$2,$($2.gcc)) -c tools/size/cursor.c -o $$(@D)/cursor.o
	$(Q){ printf '$1 ' && tools/size/measure $$(@D) '$($2.gcc) $($2.cflags)' $4; } >$$@
endef

$(eval $(call size_configuration,x86_64-dwarf,pc,DWARF EXPRESSIONS,$(WALK_CALLS)))
$(eval $(call size_configuration,x86_64-debug-frame,pc,DWARF EXPRESSIONS DEBUG_FRAME INDEX,$(WALK_CALLS)))
$(eval $(call size_configuration,x86_64-default,pc,,$(WALK_CALLS)))
$(eval $(call size_configuration,cortex-m4-exidx,mps2-an386,EHABI,$(WALK_CALLS)))
$(eval $(call size_configuration,cortex-m4-packed,mps2-an386,PACKED,$(WALK_CALLS)))
$(eval $(call size_configuration,cortex-m4-panic,mps2-an386,PACKED NAMES,$(PANIC_CALLS)))

SIZE_FIGURES := $(SIZES:%=build/size/%/figures)

.PHONY: size size-publish
size: $(SIZE_FIGURES) ## print code and stack sizes, and fail past those in docs/size.md
	@awk 'BEGIN { f = "%-40s %6s %6s\n"; printf f, "", "code", "stack" } \
		{ printf f, $$1, $$2, $$3 }' $^
	@awk '{ printf "%-40s %13s\n", $$1, $$2 }' build/size/x86_64-default/stack
	@cat $^ | tools/size/compare docs/size.md

size-publish: $(SIZE_FIGURES) ## write the current sizes into docs/size.md
	@cat $^ | tools/size/compare --publish docs/size.md

$(eval $(call tidy,size,tools/size/cursor.c,-std=gnu11 $(call includes,x86_64)))
