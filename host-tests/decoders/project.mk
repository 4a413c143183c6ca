# SPDX-License-Identifier: MIT
include host-tests/support/support.mk
include tools/project.mk

TEST_PACKAGES += llvm$(LLVM)-dev g++

decoders_dir := host-tests/decoders
decoders_out := build/tests/decoders
decoders_sources := $(addprefix $(decoders_dir)/,main.c spaces.c)
decoders_cxxflags = -std=c++17 -fno-rtti -isystem $(shell llvm-config$(LLVM) --includedir)

# Millions of encodings are too slow under a sanitizer, so this links the command's release build.
$(decoders_out)/decoders: $(decoders_sources:$(decoders_dir)/%.c=$(decoders_out)/%.o) \
		$(decoders_out)/disassembler.o $(TOOL_TARGETS:%=$(decoders_out)/library.%.o) \
		build/tools/release/libtool.a
	$(Q)g++ $^ $(TOOL_LIBS) $(shell llvm-config$(LLVM) --ldflags --libs) -o $@
$(decoders_out)/%.o: $(decoders_dir)/%.c
	@mkdir -p $(@D)
	$(Q)$(host.gcc) -O1 $(TOOL_CFLAGS) $(WARNINGS) -Ihost-tests -MMD -MP -c $< -o $@
$(decoders_out)/library.%.o: $(decoders_dir)/library.target.c
	@mkdir -p $(@D)
	$(Q)$(host.gcc) -O1 $(TOOL_CFLAGS) $(call tool_target_flags,$*) $(WARNINGS) -MMD -MP -c $< -o $@
$(decoders_out)/disassembler.o: $(decoders_dir)/disassembler.cc $(decoders_dir)/disassembler.h
	@mkdir -p $(@D)
	$(Q)g++ $(decoders_cxxflags) -Wall -Wextra $(if $(WERROR),-Werror) -c $< -o $@

# ENCODINGS=0x100000000 tries every one, which takes hours.
HOST_TESTS += test-decoders
LONG_TESTS += test-long-decoders
.PHONY: test-decoders test-long-decoders
test-decoders: $(decoders_out)/decoders
	$(Q)$< 65536
test-long-decoders: $(decoders_out)/decoders
	$(Q)$< $(or $(ENCODINGS),0x400000)

$(eval $(call tidy,test-decoders,$(decoders_sources),$$(TOOL_CFLAGS) -Ihost-tests))
$(eval $(call tidy,test-decoders-library,$(decoders_dir)/library.target.c, \
	$$(TOOL_CFLAGS) $$(call tool_target_flags,x86_64) -Xclang -analyzer-config -Xclang ipa=none))
$(eval $(call tidy,test-decoders-llvm,$(decoders_dir)/disassembler.cc,$$(decoders_cxxflags)))
