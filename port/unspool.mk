# SPDX-License-Identifier: MIT
# Builds unspool as a part of your own tree, with your own CC and CFLAGS. docs/building.md is the
# manual. After CC and CFLAGS are set:
#
#	include unspool/port/unspool.mk
#	CFLAGS += $(UNSPOOL_CFLAGS)
#	kernel.elf: $(OBJECTS) $(UNSPOOL_DEPS)
#		$(call unspool_link,$(CC) $(LDFLAGS) $(OBJECTS) -o $@)

UNSPOOL_DIR := $(patsubst %/,%,$(dir $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))))
unspool_goal := $(.DEFAULT_GOAL)

UNSPOOL_BUILD ?= unspool-build
UNSPOOL_CC ?= $(or $(CC),cc)
UNSPOOL_AR ?= $(if $(filter default undefined,$(origin AR)),$(shell $(UNSPOOL_CC) -print-prog-name=ar),$(AR))
UNSPOOL_USER_CFLAGS ?= $(CPPFLAGS) $(CFLAGS)

unspool_comma := ,
unspool_quote = '$(subst ','\'',$1)'
unspool_flags = $(shell sed -n 's/^$1 //p' $(UNSPOOL_DIR)/port/flags.list)
unspool_dropped := $(call unspool_flags,drop)
unspool_given = $(subst -MF ,-MF,$(subst -MT ,-MT,$(strip $(UNSPOOL_USER_CFLAGS))))
unspool_cc = $(UNSPOOL_CC) $(filter-out $(unspool_dropped),$(unspool_given)) \
	$(filter -Wa$(unspool_comma)%,$(unspool_given))

# A code model may be valid only beside a flag such as -fno-pic.
unspool_macros := $(shell $(UNSPOOL_CC) $(filter -m% --target=% -fno-pi% -fno-PI% -fpi% -fPI%, \
	$(subst -target ,--target=,$(UNSPOOL_USER_CFLAGS))) -dM -E -x c /dev/null)
unspool_defines = $(filter $1,$(unspool_macros))
UNSPOOL_ARCH ?= $(strip $(if $(call unspool_defines,__x86_64__),x86_64) \
	$(if $(call unspool_defines,__aarch64__),aarch64) \
	$(if $(call unspool_defines,__riscv),riscv) \
	$(if $(findstring __ARM_ARCH_PROFILE 77,$(subst 'M',77,$(unspool_macros))),cortex-m))
ifeq ($(wildcard $(UNSPOOL_DIR)/arch/$(UNSPOOL_ARCH)/core.c),)
$(error unspool: "$(strip $(unspool_cc))" builds for none of x86_64, AArch64, RISC-V and Cortex-M; \
	include unspool.mk after CC and CFLAGS are set)
endif

unspool_compiler := $(if $(call unspool_defines,__clang__),clang,gcc)
unspool_is_microcontroller := $(findstring __SIZEOF_POINTER__ 4,$(unspool_macros))
UNSPOOL_TABLES ?= $(if $(unspool_is_microcontroller),packed,eh_frame)
unspool_uses = $(filter $1,$(UNSPOOL_TABLES))
ifneq ($(filter-out packed eh_frame debug_frame exidx none,$(UNSPOOL_TABLES)),)
$(error unspool: UNSPOOL_TABLES takes packed, eh_frame, debug_frame, exidx or none)
endif
ifeq ($(UNSPOOL_ARCH) $(call unspool_uses,eh_frame),cortex-m eh_frame)
$(error unspool: Cortex-M compilers emit no .eh_frame; use packed, debug_frame or exidx)
endif

unspool_includes := $(foreach d,core arch/$(UNSPOOL_ARCH) port,-I$(UNSPOOL_DIR)/$d/include)

# GNU ld for RISC-V crashes on the DWARF 5 of clang.
unspool_debug := $(if $(filter riscv-clang,$(UNSPOOL_ARCH)-$(unspool_compiler)),-gdwarf-4,-g)
# clang for AArch64 describes epilogues only in asynchronous tables, which displace .debug_frame.
unspool_debug += $(if $(filter aarch64-clang,$(UNSPOOL_ARCH)-$(unspool_compiler)), \
	-fasynchronous-unwind-tables -fforce-dwarf-frame)
UNSPOOL_CFLAGS := $(unspool_includes) \
	$(if $(call unspool_uses,packed debug_frame none),$(unspool_debug)) \
	$(if $(call unspool_uses,eh_frame exidx),-fasynchronous-unwind-tables)

# Options: those of a Kconfig file, or else all but the readers that a microcontroller won't use.
unspool_options := $(if $(UNSPOOL_CONFIG), \
	$(shell sed -nf $(UNSPOOL_DIR)/port/options.sed $(UNSPOOL_CONFIG)), \
	$(if $(unspool_is_microcontroller), \
	$(if $(call unspool_uses,eh_frame debug_frame),,-DCONFIG_UNSPOOL_DWARF=0) \
	$(if $(call unspool_uses,exidx),,-DCONFIG_UNSPOOL_EHABI=0) \
	$(if $(call unspool_uses,packed),,-DCONFIG_UNSPOOL_PACKED=0)))

unspool_added := $(call unspool_flags,all) $(call unspool_flags,$(unspool_compiler)) \
	$(call unspool_flags,$(UNSPOOL_ARCH)) $(call unspool_flags,$(UNSPOOL_ARCH)-$(unspool_compiler))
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
		$(filter-out %/verb.c %/stack.c,$(wildcard $(UNSPOOL_DIR)/tools/link/*.[ch]))
	@mkdir -p $(@D)
	$(if $(V),,@echo '  HOSTCC  $@';) $(unspool_hostcc) -std=gnu11 $(filter %.c,$^) -o $@

unspool_can_tailor = $(shell $(unspool_hostcc) -E -include spawn.h -x c /dev/null >/dev/null 2>&1 && echo y)
unspool_linker := $(strip \
	$(if $(call unspool_uses,packed)$(filter-out $(unspool_built),$(UNSPOOL)),$(UNSPOOL), \
	$(if $(unspool_can_tailor),$(unspool_tailor))))
unspool_verb = link --sources=$(UNSPOOL_DIR) --build=$(UNSPOOL_BUILD)/link \
	--tables=$(subst $() ,$(unspool_comma),$(strip $(UNSPOOL_TABLES))) \
	$(if $(call unspool_uses,packed),$(addprefix --pack=,$(UNSPOOL_PACK_FLAGS)))

# This stands for all that a link depends on. It is an empty archive, so that "$^" may be linked.
unspool_ready := $(UNSPOOL_BUILD)/ready.a
$(unspool_ready): $(UNSPOOL_BUILD)/command $(if $(findstring /,$(unspool_linker)),$(unspool_linker)) \
		$(wildcard $(foreach d,core arch/$(UNSPOOL_ARCH) port,$(foreach p,* */* */*/* */*/*/*, \
			$(UNSPOOL_DIR)/$d/$p.[chS])) $(UNSPOOL_DIR)/port/ld/*.ld)
	@rm -rf $(UNSPOOL_BUILD)/link && echo '!<arch>' >$@

UNSPOOL_DEPS := $(if $(unspool_linker),$(unspool_ready),$(unspool_handlers) $(UNSPOOL_LIB))

# $(call unspool_link,COMMAND): COMMAND is a compiler driver or a bare linker, with "-o FILE".
unspool_is_ld = $(filter ld ld.% %-ld %-ld.bfd %-ld.gold,$(notdir $(firstword $1)))
unspool_ld_option = $(if $(call unspool_is_ld,$1),,-Wl$(unspool_comma))$2
unspool_ld_flags = -L$(UNSPOOL_DIR)/port/ld \
	$(if $(call unspool_uses,eh_frame),$(if $(filter riscv,$(UNSPOOL_ARCH)),, \
		$(call unspool_ld_option,$1,--eh-frame-hdr))) \
	$(if $(filter-out packed,$(UNSPOOL_TABLES)),$(call unspool_ld_option,$1,--build-id))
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
