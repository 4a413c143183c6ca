# SPDX-License-Identifier: MIT
# "make bench". A program is named for its workload: COUNT-SEED, then -fp if it keeps frame pointers.

include host-tests/support/support.mk

BENCH := host-tests/bench
BENCH_SOURCES := $(addprefix $(BENCH)/,main.c ours.c peers.c probe.c scenarios.c sqlite.c)
BENCH_CFLAGS = -std=gnu11 -D_GNU_SOURCE -O2 $(WARNINGS) $(SUPPORT_CFLAGS) -I$(BENCH) \
	$(call includes,$(host.arch)) -idirafter $(PEERS)/usr/include/$(peers_triplet)
BENCH_LIBS = -Wl,-z,now -l:libsqlite3.a -L$(PEERS)/usr/lib/$(peers_triplet) -lunwind -lglib-2.0 -lm \
	'-Wl,-rpath,$$ORIGIN/peers/usr/lib/$(peers_triplet):$$ORIGIN/peers/usr/lib/llvm$(LLVM)/lib'
BENCH_SEED ?= 1
TEST_PACKAGES += libsqlite3-dev

# To install either libunwind would remove another version's, and the libc++ that needs it.
PEERS := build/bench/peers
peers_triplet = $(shell $(host.gcc) -print-multiarch)
$(PEERS)/unpacked:
	$(Q)tools/setup/unpack $(PEERS) libunwind-dev libunwind8 libunwind$(LLVM) && touch $@
tidy-bench/$(BENCH)/peers.c: $(PEERS)/unpacked

frame_pointers_for = $(if $(filter %-fp,$1),-fno-omit-frame-pointer)

build/bench/generate: $(BENCH)/generate.c
	@mkdir -p $(@D)
	$(Q)$(host.gcc) $(BENCH_CFLAGS) $< -o $@

build/bench/workload-%.o: build/bench/generate $(BENCH)/workload.h
	$(Q)$< $(wordlist 1,2,$(subst -, ,$*)) | \
		$(host.gcc) -O2 -I$(BENCH) $(call frame_pointers_for,$*) -x c -c - -o $@

build/bench/harness.o build/bench/harness-fp.o: build/bench/%.o: $(BENCH_SOURCES) \
		$(wildcard $(BENCH)/*.h core/include/unspool/*.h) | $(PEERS)/unpacked
	$(Q)$(host.gcc) $(BENCH_CFLAGS) $(call frame_pointers_for,$*) -r $(BENCH_SOURCES) -o $@

build/bench/%-fp.elf: build/bench/workload-%-fp.o build/bench/harness-fp.o build/host/libunspool.a
	$(Q)$(host.gcc) $^ $(BENCH_LIBS) -o $@
build/bench/%.elf: build/bench/workload-%.o build/bench/harness.o build/host/libunspool.a
	$(Q)$(host.gcc) $^ $(BENCH_LIBS) -o $@

build/bench/%-interfaces: build/bench/workload-%.o $(BENCH)/interfaces.c build/host/libunspool.a
	$(Q)$(host.gcc) $(BENCH_CFLAGS) $^ -lglib-2.0 -o $@

build/bench/libc.so.6:
	@mkdir -p $(@D)
	$(Q)ln -sf $$($(host.gcc) -print-file-name=libc.so.6) $@

build/bench/%.table: build/bench/% build/host/unspool
	$(Q)build/host/unspool pack --no-names $< -o $@
build/bench/%.names: build/bench/% build/host/unspool
	$(Q)build/host/unspool pack $< -o $@
build/bench/%.fast: build/bench/% build/host/unspool
	$(Q)build/host/unspool pack --no-names --fast $< -o $@

# $(call bench_needs,PROGRAM...) and $(call bench_run,PROGRAM,ARGUMENTS)
bench_needs = $(foreach p,$(1:%=%.elf) libc.so.6,$(addprefix build/bench/$p,.table .fast))
bench_run = build/bench/$1.elf --tables build/bench $2
BENCH_GENERATED := --scenarios first,cold,hot,varied
BENCH_REPEATED := --scenarios hot,varied
BENCH_QUICK := --untimed --scenarios first,hot,varied,sqlite

BENCH_SMALL := 200-$(BENCH_SEED)
BENCH_LARGE := 10000-$(BENCH_SEED)
BENCH_SWEEP ?= 100 200 500 1500 4000 10000 30000
bench_sweep = $(BENCH_SWEEP:%=%-$(BENCH_SEED))

BENCH_INTERFACES := $(foreach n,2000 20000,build/bench/$n-$(BENCH_SEED)-interfaces)

.PHONY: bench bench-sweep bench-interfaces test-bench
bench: test-packages ## time unspool beside libgcc, libunwind and LLVM libunwind
	@$(MAKE) -j$(JOBS) $(call bench_needs,$(BENCH_SMALL) $(BENCH_LARGE)) \
		$(foreach p,$(BENCH_SMALL) $(BENCH_LARGE),build/bench/$p-fp.elf)
	$(Q)$(call bench_run,$(BENCH_SMALL))
	$(Q)$(call bench_run,$(BENCH_LARGE),$(BENCH_GENERATED))
	$(Q)for depth in 8 256; do \
		$(call bench_run,$(BENCH_SMALL),$(BENCH_GENERATED) --depth $$depth) && \
		$(call bench_run,$(BENCH_LARGE),$(BENCH_GENERATED) --depth $$depth) || exit; done
	$(Q)$(call bench_run,$(BENCH_SMALL)-fp,$(BENCH_GENERATED) --frame-pointers)
	$(Q)$(call bench_run,$(BENCH_LARGE)-fp,$(BENCH_GENERATED) --frame-pointers)
	@$(MAKE) bench-sweep

bench-sweep: test-packages ## only the sweep over program sizes, and its worst ratios
	@$(MAKE) -j$(JOBS) $(call bench_needs,$(bench_sweep))
	$(Q)for program in $(bench_sweep); do \
		$(call bench_run,$$program,$(BENCH_REPEATED)) || exit; done >build/bench/sweep
	$(Q)awk -f $(BENCH)/worst.awk build/bench/sweep

bench-interfaces: test-packages ## time the calls and verbs that have no peer
	@$(MAKE) -j$(JOBS) $(BENCH_INTERFACES:%=%.names) build/bench/libc.so.6
	$(Q)for program in $(BENCH_INTERFACES); do $$program $$program.names || exit; done
	$(Q)$(BENCH)/verbs build/host/unspool build/bench/libc.so.6 $$($(host.gcc) -print-prog-name=cc1)

HOST_TESTS += test-bench
test-bench: $(call bench_needs,$(BENCH_SMALL))
	$(Q)$(call bench_run,$(BENCH_SMALL),$(BENCH_QUICK))

$(eval $(call tidy,bench,$(wildcard $(BENCH)/*.c),$$(BENCH_CFLAGS)))
