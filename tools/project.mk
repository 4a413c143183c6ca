# SPDX-License-Identifier: MIT
# The host command: every C file in the folders below. One called *.target.c is compiled once for
# each architecture, as tools/target/target.h describes.
#
# Tests link $(TOOL_TEST_ARCHIVE), which is all of it but main(), with $(TOOL_CFLAGS) and
# $(TOOL_LIBS). They run $(TOOL_TEST) for its sanitizers, or $(TOOL) for its speed.

ifndef TOOL

TOOL := build/host/unspool
TOOL_TEST := build/tools/sanitized/unspool
TOOL_TEST_ARCHIVE := build/tools/sanitized/libtool.a
TOOL_PACKAGES := gcc g++ pkgconf libglib2.0-dev libjansson-dev zlib1g-dev libzstd-dev

# CC and CFLAGS may be those of a cross build, so the command has its own.
HOSTCC ?= cc
HOSTCFLAGS ?= -O2 -g

tool_files := $(filter-out tools/size/%,$(wildcard tools/*/*.c))
tool_folders := $(notdir $(patsubst %/,%,$(sort $(dir $(tool_files)))))
TOOL_TARGET_SOURCES := $(filter %.target.c,$(tool_files))
TOOL_SOURCES := $(filter-out %.target.c,$(tool_files))

# Each arch/NAME/host.mk adds its targets to TOOL_ALL_TARGETS, and sets for each of them:
#
#	tool.TARGET		the folder, then any flags
#	tool.TARGET.libs	a library that it alone needs, and then also:
#	tool.TARGET.needs	that library's name, for people
#	tool.TARGET.probe	its header, and a function that only a version which will do declares
#	tool.TARGET.static	macros to define when it is linked statically
#	tool.TARGET.packages	its Debian name
#
# A target whose library is missing is left out. "make tools TOOL_TARGETS=cortex_m" chooses.
include $(sort $(wildcard arch/*/host.mk))
tool_can_serve = $(or $(if $(tool.$1.probe),,yes),$(shell $(HOSTCC) $(HOSTCFLAGS) -E -xc \
	-include $(firstword $(tool.$1.probe)) - </dev/null 2>/dev/null | \
	grep -ow $(lastword $(tool.$1.probe))))
ifndef TOOL_TARGETS
TOOL_TARGETS := $(foreach t,$(TOOL_ALL_TARGETS),$(if $(call tool_can_serve,$t),$t))
endif
tool_left_out := $(strip $(foreach t,$(filter-out $(TOOL_TARGETS),$(TOOL_ALL_TARGETS)), \
	$(if $(tool.$t.needs),; $t needs a build with $(tool.$t.needs))))
TOOL_PACKAGES += $(foreach t,$(TOOL_ALL_TARGETS),$(tool.$t.packages))
TEST_PACKAGES += $(TOOL_PACKAGES)
tool_folder = arch/$(firstword $(tool.$1))

# $(call tool_target_flags,TARGET)
tool_target_flags = -DUNSPOOL_FOREIGN -DTARGET=$1 $(wordlist 2,9,$(tool.$1)) \
	'-DTARGET_CORE="$(call tool_folder,$1)/core.c"' -I. \
	$(call includes,$(firstword $(tool.$1)))

# pkg-config is asked once, and only by a build that needs the answer.
tool_modules := glib-2.0 jansson zlib libzstd
tool_includes = $(eval tool_includes := $(patsubst -I%,-isystem %, \
	$(shell pkg-config --cflags $(tool_modules))))$(tool_includes)
TOOL_CFLAGS = -std=gnu11 -D_GNU_SOURCE -Itools $(tool_includes) \
	-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_70 -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_70 \
	'-DTARGETS(X)=$(foreach t,$(TOOL_TARGETS),X($t))' '-DTARGETS_LEFT_OUT="$(tool_left_out)"'
# The C++ runtime has the demangler. clang takes this name for whichever runtime it uses.
TOOL_LIBS = $(shell pkg-config --libs $(tool_modules)) -lstdc++ \
	$(sort $(foreach t,$(TOOL_TARGETS),$(tool.$t.libs)))

# $(eval $(call tool_build,DIRECTORY,COMPILER COMMAND)) makes DIRECTORY/libtool.a and main.o.
define tool_build
$1/libtool.a: $(TOOL_SOURCES:tools/%.c=$1/%.o) $(TOOL_TARGETS:%=$1/host.%.o) \
		$(foreach t,$(TOOL_TARGETS),$(TOOL_TARGET_SOURCES:tools/%.target.c=$1/%.$t.o))
	$(Q)rm -f $$@ && $(AR) qcs $$@ $$^
$1/%.o: tools/%.c build/tools/targets | tool-packages
	@mkdir -p $$(@D)
	$(Q)$2 $$(TOOL_CFLAGS) $(WARNINGS) -MMD -MP -c $$< -o $$@
$(foreach t,$(TOOL_TARGETS),
$1/%.$t.o: tools/%.target.c | tool-packages
	@mkdir -p $$(@D)
	$(Q)$2 $$(TOOL_CFLAGS) $(call tool_target_flags,$t) $(WARNINGS) -MMD -MP -c $$< -o $$@
$1/host.$t.o: $(call tool_folder,$t)/host.c | tool-packages
	@mkdir -p $$(@D)
	$(Q)$2 $$(TOOL_CFLAGS) $(call tool_target_flags,$t) $(WARNINGS) -MMD -MP -c $$< -o $$@
)
endef

$(eval $(call tool_build,build/tools/release,$(HOSTCC) $(HOSTCFLAGS)))
$(eval $(call tool_build,build/tools/sanitized,gcc -g $(SANITIZE)))

$(TOOL): build/tools/release/main.o build/tools/release/libtool.a
	@mkdir -p $(@D)
	$(Q)$(HOSTCC) $(HOSTCFLAGS) $(HOSTLDFLAGS) $^ $(TOOL_LIBS) -o $@

$(TOOL_TEST): build/tools/sanitized/main.o $(TOOL_TEST_ARCHIVE)
	$(Q)gcc $(SANITIZE) $^ $(TOOL_LIBS) -o $@

.PHONY: tools tool-packages
tools: $(TOOL) ## build the host command, build/host/unspool

tool-packages:
	@pkg-config --exists $(tool_modules) || { \
		echo 'The unspool command needs pkg-config, GLib, Jansson, zlib and zstd.' \
			'On Debian: $(TOOL_PACKAGES)' >&2; exit 1; }

# Touched only when the set of targets changes, as it does once a missing library is installed.
build/tools/targets: tool-packages
	@mkdir -p $(@D) && echo '$(strip $(TOOL_TARGETS))' >$@.$$$$ && \
		if cmp -s $@.$$$$ $@; then rm $@.$$$$; else mv $@.$$$$ $@; fi

include tools/dist.mk

# A folder has a tidy-tools-FOLDER of its own. Per-architecture files are checked for one.
$(eval $(call tidy,tools-main,tools/main.c tools/tailor.c,$$(TOOL_CFLAGS)))
$(foreach f,$(tool_folders),$(eval $(call tidy,tools-$f,$(filter tools/$f/%,$(tool_files)), \
	$$(TOOL_CFLAGS) $$(if $$(filter %.target.c,$$*),$$(call tool_target_flags,x86_64)))))
$(foreach t,$(TOOL_TARGETS),$(eval $(call tidy,tools-host-$t,$(call tool_folder,$t)/host.c, \
	$$(TOOL_CFLAGS) $$(call tool_target_flags,$t))))

endif
