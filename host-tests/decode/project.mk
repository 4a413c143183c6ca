# SPDX-License-Identifier: MIT
include host-tests/support/support.mk
include tools/project.mk

TEST_PACKAGES += jq gdb-multiarch xz-utils xxd bsdextrautils bsdutils bzip2 zstd zip

# One source, built in ways that move all of its code.
decode_program.first := gcc -O2 -Wl,--build-id
decode_program.rebuilt := $(CLANG) -O0 -Wl,--build-id
decode_program.nameless := gcc -O2 -Wl,--build-id=none
decode_program.nameless-rebuilt := gcc -O1 -Wl,--build-id=none
decode_program.caller := gcc -O2 -Wl,--build-id -DMODULES=2
DECODE_PROGRAMS := $(addprefix build/tests/decode/,first caller rebuilt nameless nameless-rebuilt)

$(DECODE_PROGRAMS): build/tests/decode/%: host-tests/decode/program.c build/host/libunspool.a
	@mkdir -p $(@D)
	$(Q)$(decode_program.$*) $(call test_flags,program) -fpie -pie $^ -o $@

# A snapshot is what qemu-tests/record made on a target with no tables: its image, its record, and
# the PC and SP of each frame as GDB saw them on the live machine. None is ever made again.
SNAPSHOT_IMAGES := $(patsubst host-tests/%.xz,build/tests/%,$(wildcard host-tests/decode/snapshots/*.xz))
$(SNAPSHOT_IMAGES): build/tests/%: host-tests/%.xz
	@mkdir -p $(@D)
	$(Q)xz -dc $< >$@

test-decode.compilers := gcc
test-decode.cflags = $(SUPPORT_CFLAGS) '-DTOOL="$(TOOL_TEST)"' '-DFAST_TOOL="$(TOOL)"'
test-decode.needs := $(TOOL_TEST) $(TOOL) $(DECODE_PROGRAMS) $(SNAPSHOT_IMAGES)
$(eval $(call host_suite,decode,$(addprefix host-tests/decode/,support.c records.c logs.c images.c \
	uploads.c fleet.c neighbours.c)))
$(eval $(call tidy,decode-program,$(addprefix host-tests/decode/,program.c loader.c), \
	$$(call test_flags,program)))

# The whole command, for every architecture, is too much to build again in "make test".
$(eval $(call tool_build,build/tools/fuzz,$(flavour.fuzz) -g -O1))

define decode_fuzzer
fuzz-$1.cflags = -Itools $$(tool_includes)
fuzz-$1.libs = build/tools/fuzz/libtool.a $$(TOOL_LIBS)
fuzz-$1.seeds := build/tests/decode/seeds-$1
fuzz-$1.needs := build/tests/decode/seeds-$1 $(SNAPSHOT_IMAGES)
fuzz-$1.args := -close_fd_mask=1 -max_len=8192
$$(eval $$(call fuzz_target,$1,host-tests/decode/fuzz-$1.c host-tests/decode/fuzz.c))
build/tests/fuzz/fuzz-$1: build/tools/fuzz/libtool.a
HOST_TESTS := $$(filter-out test-fuzz-$1,$$(HOST_TESTS))
LONG_TESTS += test-fuzz-$1
build/tests/decode/seeds-$1: $(wildcard host-tests/decode/snapshots/$2)
	$(Q)mkdir -p $$@ && cp $$^ $$@
endef

$(eval $(call decode_fuzzer,record,*.record))
$(eval $(call decode_fuzzer,log,*.log))
