# SPDX-License-Identifier: MIT
# Test programs and fuzz targets. A folder includes this file, sets some of these variables on the
# target's name (test-NAME or fuzz-NAME), then calls one of the two macros:
#
#	.cflags, .libs	added when compiling and linking
#	.arch		whose <unspool/arch.h> to use; the host's by default
#	.needs		files that must exist before it runs
#	.compilers	test programs: gcc, clang (by default both) or plain, which has no sanitizer
#	.args		its command line
#	.seeds		fuzz targets: a folder of first inputs; name its rule in .needs
#	.runs		fuzz targets: how many inputs "make test" tries
ifndef SUPPORT
SUPPORT := host-tests/support
SUPPORT_SOURCES := $(wildcard $(SUPPORT)/*.c)
SUPPORT_CFLAGS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags glib-2.0))
SUPPORT_LIBS := -lcmocka -lglib-2.0
TEST_PACKAGES += libglib2.0-dev libdw-dev

FUZZ_SECONDS ?= 60
FUZZ_TARGETS :=

# Each flavour has one library in build/tests/FLAVOUR, which all of its programs share.
flavour.gcc := $(host.gcc) $(SANITIZE)
flavour.clang := $(host.clang) $(SANITIZE)
flavour.fuzz := $(host.clang) $(SANITIZE) -fsanitize=fuzzer-no-link
flavour.plain := $(host.gcc) -O2
link.clang := -fuse-ld=lld
link.fuzz := -fuse-ld=lld -fsanitize=fuzzer
$(foreach f,$(COMPILERS) fuzz,$(eval $(call library,build/tests/$f,host,$(flavour.$f),-O1)))
$(eval $(call library,build/tests/plain,host,$(host.gcc),-O2))

# $(call test_flags,TARGET)
test_flags = -std=gnu11 -D_GNU_SOURCE -g $(WARNINGS) -Ihost-tests \
	$(call includes,$(or $($1.arch),$(host.arch))) $($1.cflags)

# A test that includes a foreign core is analysed apart from it, as if it were linked.
test_tidy_flags = $(call test_flags,$1) $(if $($1.arch),-Xclang -analyzer-config -Xclang ipa=none)

build/tests/libsupport.a: $(SUPPORT_SOURCES:$(SUPPORT)/%.c=build/tests/support/%.o)
	$(Q)rm -f $@ && $(AR) rcs $@ $^
build/tests/support/%.o: $(SUPPORT)/%.c
	@mkdir -p $(@D)
	$(Q)$(host.gcc) $(call test_flags,support) $(SUPPORT_CFLAGS) -MMD -MP -c $< -o $@

# $(call test_program,TARGET,FLAVOUR,SOURCES) links build/tests/FLAVOUR/TARGET.
define test_program
objects.$2.$1 := $(3:%=build/tests/$2/$1.objects/%.o)
build/tests/$2/$1: $$(objects.$2.$1) build/tests/libsupport.a $(if $($1.arch),,build/tests/$2/libunspool.a)
	$(Q)$(flavour.$2) $(link.$2) $$^ $$($1.libs) $(SUPPORT_LIBS) -o $$@
build/tests/$2/$1.objects/%.o: %
	@mkdir -p $$(@D)
	$(Q)$(flavour.$2) $$(call test_flags,$1) -MMD -MP -c $$< -o $$@
endef

# $(eval $(call host_suite,NAME,SOURCES)) makes test-NAME, test-NAME-COMPILER and tidy-test-NAME.
define host_suite
HOST_TESTS += test-$1
$(foreach c,$(or $(test-$1.compilers),$(COMPILERS)),
$(call test_program,test-$1,$c,$2)
.PHONY: test-$1 test-$1-$c
test-$1: test-$1-$c
test-$1-$c: build/tests/$c/test-$1 $(test-$1.needs)
	$(Q)$$< $$(test-$1.args))
$(call tidy,test-$1,$(filter %.c,$2),$$(call test_tidy_flags,test-$1))
endef

# $(eval $(call fuzz_target,NAME,SOURCES)) makes fuzz-NAME, test-fuzz-NAME and tidy-fuzz-NAME.
define fuzz_target
HOST_TESTS += test-fuzz-$1
FUZZ_TARGETS += fuzz-$1
$(call test_program,fuzz-$1,fuzz,$2)
.PHONY: fuzz-$1 test-fuzz-$1
fuzz-$1: build/tests/fuzz/fuzz-$1 $(fuzz-$1.needs)
	$(Q)$(SUPPORT)/fuzz $$< build/corpus/$1 $(fuzz-$1.seeds) $(fuzz-$1.args) \
		-max_total_time=$(FUZZ_SECONDS)
test-fuzz-$1: build/tests/fuzz/fuzz-$1 $(fuzz-$1.needs)
	$(Q)rm -rf $$<.corpus && $(SUPPORT)/fuzz $$< $$<.corpus $(fuzz-$1.seeds) $(fuzz-$1.args) \
		-seed=1 -runs=$(or $(fuzz-$1.runs),10000)
$(call tidy,fuzz-$1,$(filter %.c,$2),$$(call test_tidy_flags,fuzz-$1))
endef

.PHONY: fuzz
.SECONDEXPANSION:
fuzz: test-packages $$(FUZZ_TARGETS) ## run each fuzz target for FUZZ_SECONDS
endif
