# SPDX-License-Identifier: MIT
# Builds unspool as a part of your own tree, with your own CC and CFLAGS. docs/building.md is the
# manual. After CC and CFLAGS are set:
#
#	include unspool/port/unspool.mk
#	CFLAGS += $(UNSPOOL_CFLAGS)
#	kernel.elf: $(OBJECTS) $(UNSPOOL_DEPS)
#		$(call unspool_link,$(CC) $(LDFLAGS) $(OBJECTS) -o $@)

unspool_goal := $(.DEFAULT_GOAL)
unspool_comma := ,
unspool_quote = '$(subst ','\'',$1)'

UNSPOOL_BUILD ?= unspool-build
UNSPOOL_CC ?= $(or $(CC),cc)
UNSPOOL_AR ?= $(if $(filter default undefined,$(origin AR)),$(shell $(UNSPOOL_CC) -print-prog-name=ar),$(AR))
UNSPOOL_USER_CFLAGS ?= $(CPPFLAGS) $(CFLAGS)

# make cannot name a file whose path has spaces, so such a tree is reached through a link.
UNSPOOL_DIR := $(patsubst %/,%,$(dir $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))))
ifeq ($(wildcard $(UNSPOOL_DIR)/port/flags.list),)
UNSPOOL_DIR := $(shell path=$(call unspool_quote,$(MAKEFILE_LIST)); \
	until [ -f "$$path" ] || [ -z "$$path" ]; do path=$$(echo "$$path" | sed 's/^[^ ]* *//'); done; \
	mkdir -p $(UNSPOOL_BUILD) && \
	ln -sfn "$$(cd "$${path%/*}/.." && pwd)" $(UNSPOOL_BUILD)/sources && echo $(UNSPOOL_BUILD)/sources)
endif

# The compiler answers with words such as arch=riscv. A code model may need a flag such as -fno-pic.
unspool_cpu_flags := $(filter -m% --target=% -fno-pi% -fno-PI% -fpi% -fPI%, \
	$(subst -mllvm ,,$(subst -target ,--target=,$(UNSPOOL_USER_CFLAGS))))
unspool_answer := $(subst ",,$(shell awk '$$1 == "when" { n = split(FILENAME, path, "/"); $$1 = ""; \
	print "\043if" $$0 "\nIS(\"" path[n - 1] "\")\n\043endif" }' $(UNSPOOL_DIR)/arch/*/build.list | \
	$(UNSPOOL_CC) $(unspool_cpu_flags) -E -P -include $(UNSPOOL_DIR)/port/machine.h -x c -))
unspool_asked = $(patsubst $1=%,%,$(filter $1=%,$(unspool_answer)))
UNSPOOL_ARCH ?= $(call unspool_asked,arch)
ifeq ($(wildcard $(UNSPOOL_DIR)/arch/$(UNSPOOL_ARCH)/build.list),)
$(error unspool: "$(strip $(UNSPOOL_CC) $(unspool_cpu_flags))" builds for \
	$(or $(UNSPOOL_ARCH),$(subst _, ,$(call unspool_asked,machine)), \
	$(shell $(UNSPOOL_CC) $(unspool_cpu_flags) -dumpmachine)), \
	which is none of: $(patsubst $(UNSPOOL_DIR)/arch/%/build.list,%,$(wildcard $(UNSPOOL_DIR)/arch/*/build.list)). \
	Include unspool.mk after CC and CFLAGS are set)
endif
UNSPOOL_ARCH := $(UNSPOOL_ARCH)
unspool_is_microcontroller := $(filter 4,$(call unspool_asked,pointer))

unspool_flags = $(shell sed -n 's/^$1 //p; s/^$1-$(call unspool_asked,compiler) //p' \
	$(UNSPOOL_DIR)/port/flags.list $(UNSPOOL_DIR)/arch/$(UNSPOOL_ARCH)/build.list)
unspool_dropped := $(call unspool_flags,drop)
unspool_given = $(subst -MF ,-MF,$(subst -MT ,-MT,$(strip $(UNSPOOL_USER_CFLAGS))))
unspool_cc = $(UNSPOOL_CC) $(filter-out $(unspool_dropped),$(unspool_given)) \
	$(filter -Wa$(unspool_comma)%,$(unspool_given))

UNSPOOL_TABLES ?= $(if $(unspool_is_microcontroller),packed,eh_frame)
unspool_uses = $(filter $1,$(UNSPOOL_TABLES))
unspool_kinds := packed $(call unspool_flags,tables) none
ifneq ($(filter-out $(unspool_kinds),$(UNSPOOL_TABLES)),)
$(error unspool: on $(UNSPOOL_ARCH), UNSPOOL_TABLES takes: $(unspool_kinds))
endif

UNSPOOL_CFLAGS := $(foreach d,core arch/$(UNSPOOL_ARCH) port,-I$(UNSPOOL_DIR)/$d/include) \
	$(if $(call unspool_uses,packed debug_frame none),$(call unspool_flags,debug)) \
	$(if $(call unspool_uses,eh_frame exidx),-fasynchronous-unwind-tables)

# Options: those of a Kconfig file, or else all but the readers that a microcontroller won't use.
unspool_options := $(if $(UNSPOOL_CONFIG), \
	$(shell sed -nf $(UNSPOOL_DIR)/port/options.sed $(UNSPOOL_CONFIG)), \
	$(if $(unspool_is_microcontroller), \
	$(if $(call unspool_uses,eh_frame debug_frame),,-DCONFIG_UNSPOOL_DWARF=0) \
	$(if $(call unspool_uses,exidx),,-DCONFIG_UNSPOOL_EHABI=0) \
	$(if $(call unspool_uses,packed),,-DCONFIG_UNSPOOL_PACKED=0)))

unspool_added := $(call unspool_flags,library)
unspool_cmsis := $(filter-out 0 n,$(UNSPOOL_CMSIS))
unspool_compile = $(strip $(subst $(strip $(UNSPOOL_CFLAGS)),,$(unspool_cc)) $(UNSPOOL_CFLAGS) \
	$(unspool_options) $(unspool_added) $(if $(unspool_cmsis),-DUNSPOOL_CMSIS) $(UNSPOOL_LIBRARY_CFLAGS))

# The whole library, for a machine that has no compiler for itself and so cannot tailor it.
unspool_sources := $(wildcard $(addprefix $(UNSPOOL_DIR)/, \
	$(subst @ARCH@,$(UNSPOOL_ARCH),$(shell cat $(UNSPOOL_DIR)/port/sources.list))))
UNSPOOL_OBJECTS := $(unspool_sources:$(UNSPOOL_DIR)/%=$(UNSPOOL_BUILD)/%.o)
UNSPOOL_LIB := $(UNSPOOL_BUILD)/libunspool.a

# In an archive, these would lose to the weak handlers of a vendor's start-up file.
unspool_handlers := $(if $(unspool_cmsis),$(UNSPOOL_BUILD)/arch/cortex-m/cmsis/handlers.c.o)

$(UNSPOOL_LIB): $(UNSPOOL_OBJECTS)
	@rm -f $@ && $(UNSPOOL_AR) rcs $@ $^

$(UNSPOOL_OBJECTS) $(unspool_handlers): $(UNSPOOL_BUILD)/%.o: $(UNSPOOL_DIR)/% $(UNSPOOL_BUILD)/command
	@mkdir -p $(@D)
	$(if $(V),,@echo '  CC      $<';) $(filter-out -DUNSPOOL_CMSIS,$(unspool_compile)) \
		$(if $(filter -O%,$(unspool_compile)),,-Os) -MMD -MP -MF $(@:.o=.d) -c $< -o $@

# It is touched only when the flags change.
$(UNSPOOL_BUILD)/command: unspool-always
	@mkdir -p $(@D) && echo $(call unspool_quote,$(unspool_compile) $(unspool_verb)) >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

.PHONY: unspool-always
unspool-always:

# The given command, the installed one beside these sources, or one built for this machine.
unspool_built := $(UNSPOOL_BUILD)/host/build/host/unspool
UNSPOOL ?= $(if $(wildcard $(UNSPOOL_DIR)/tools),$(unspool_built),$(UNSPOOL_DIR)/../../bin/unspool)
$(unspool_built): unspool-always
	@$(UNSPOOL_DIR)/port/table/build-command $(UNSPOOL_BUILD)/host

# With no table to pack, a small program that needs only the C library does in its place.
unspool_hostcc := $(or $(HOSTCC),cc)
unspool_tailor := $(UNSPOOL_BUILD)/tailor
$(unspool_tailor): $(UNSPOOL_DIR)/tools/tailor.c $(UNSPOOL_DIR)/tools/image/elf.c \
		$(filter-out %/verb.c %/stack.c %/flags.c,$(wildcard $(UNSPOOL_DIR)/tools/link/*.[ch]))
	@mkdir -p $(@D)
	$(if $(V),,@echo '  HOSTCC  $@';) $(unspool_hostcc) -std=gnu11 $(filter %.c,$^) -o $@

unspool_can_tailor = $(shell $(unspool_hostcc) -E -include spawn.h -x c /dev/null >/dev/null 2>&1 && echo y)

# Firmware with no table decodes by the command, which also fits the panic stack to its hooks.
unspool_wants_command = $(and $(unspool_is_microcontroller),$(call unspool_uses,none), \
	$(shell pkg-config --exists glib-2.0 jansson zlib libzstd 2>/dev/null && echo y))
unspool_linker := $(strip $(if $(or $(call unspool_uses,packed), \
	$(filter-out $(unspool_built),$(UNSPOOL)),$(unspool_wants_command)),$(UNSPOOL), \
	$(if $(unspool_can_tailor),$(unspool_tailor))))
unspool_verb = link --sources=$(UNSPOOL_DIR) --build=$(UNSPOOL_BUILD)/link \
	--tables=$(subst $() ,$(unspool_comma),$(strip $(UNSPOOL_TABLES))) \
	$(if $(call unspool_uses,packed),$(addprefix --pack=,$(UNSPOOL_PACK_FLAGS)))

# This stands for all that a link depends on. It is an empty archive, so that "$^" may be linked.
unspool_ready := $(UNSPOOL_BUILD)/ready.a
unspool_files := $(wildcard $(foreach d,core arch port tools/link,$(foreach p,* */* */*/* */*/*/*, \
	$(UNSPOOL_DIR)/$d/$p.[chS])) $(UNSPOOL_DIR)/port/ld/*.ld)
$(unspool_ready): $(UNSPOOL_BUILD)/command $(unspool_files) \
		$(if $(findstring /,$(unspool_linker)),$(unspool_linker))
	@rm -rf $(UNSPOOL_BUILD)/link && echo '!<arch>' >$@

# Without a rule of their own, a pattern rule of the user's could remake them.
$(unspool_files): ;

UNSPOOL_DEPS := $(if $(unspool_linker),$(unspool_ready),$(unspool_handlers) $(UNSPOOL_LIB))

# $(call unspool_link,COMMAND): COMMAND is a compiler driver or a bare linker, with "-o FILE".
unspool_is_ld = $(filter ld ld.% %-ld %-ld.bfd %-ld.gold,$(notdir $(firstword $1)))
unspool_ld_option = $(if $(call unspool_is_ld,$1),,-Wl$(unspool_comma))$2
unspool_search_table := $(if $(call unspool_uses,eh_frame),$(call unspool_flags,search-table))
unspool_ld_flags = -L$(UNSPOOL_DIR)/port/ld \
	$(foreach o,$(unspool_search_table) $(if $(unspool_linker),,--build-id),$(call unspool_ld_option,$1,$o))
# A bare linker looks for an included script only in the folders that it has been told of so far.
unspool_program = $(wordlist 1,$(if $(call unspool_is_ld,$1),1,$(words $1)),$1)
unspool_rest = $(if $(call unspool_is_ld,$1),$(wordlist 2,$(words $1),$1))
unspool_link_whole = $(strip $(if $(unspool_linker),$(unspool_linker) $(unspool_verb) \
	-- $(unspool_compile) --) $(call unspool_program,$1) $(call unspool_ld_flags,$1) \
	$(call unspool_rest,$1) $(if $(unspool_linker),,$(UNSPOOL_DEPS)))

# make splits COMMAND at each comma, as in -Wl,-Map,FILE, and this joins it again.
unspool_numbers := $(foreach t,_ 1 2 3 4 5,$(foreach u,0 1 2 3 4 5 6 7 8 9,$(subst _,,$t)$u))
unspool_link = $(call unspool_link_whole,$1$(subst $() $(unspool_comma),$(unspool_comma),$(foreach \
	n,$(filter-out 0 1,$(unspool_numbers)),$(if $($n),$(unspool_comma)$($n)))))

-include $(UNSPOOL_OBJECTS:.o=.d)
.DEFAULT_GOAL := $(unspool_goal)
