# SPDX-License-Identifier: MIT
# libunspool.a, for the host and for each board.

# $(call library_sources,BOARD)
library_sources = $(wildcard $(strip $(subst @ARCH@,$($1.arch),$(file <port/sources.list))) \
	$(if $(filter host,$1),port/posix/*.c))

# What unspool.mk adds to a user's flags, but for -fno-lto: $(call added_flags,ARCH,gcc or clang)
added_flags = $(filter-out -fno-lto, \
	$(shell sed -n 's/^library //p; s/^library-$2 //p' port/flags.list arch/$1/build.list))
compiler_kind = $(if $(findstring clang,$1),clang,gcc)

HOSTED := -fPIC -fno-semantic-interposition -fno-stack-protector -fno-tree-vectorize \
	$(if $(filter x86_64 aarch64,$(host.arch)),-mgeneral-regs-only)

# $(call library_flags,BOARD,COMPILER COMMAND)
library_flags = -std=gnu11 -g -ffunction-sections -fdata-sections $(call includes,$($1.arch)) \
	$($1.cflags) $(LIBRARY_WARNINGS) $(if $(filter host,$1),$(HOSTED), \
	$(call added_flags,$($1.arch),$(call compiler_kind,$2)) \
	-nostdinc -isystem $(shell $2 -print-file-name=include))

# $(eval $(call library,DIRECTORY,BOARD,COMPILER COMMAND,FLAGS)) makes DIRECTORY/libunspool.a.
define library
$1/libunspool.a: $(patsubst %,$1/lib/%.o,$(call library_sources,$2))
	$(Q)rm -f $$@ && $(AR) rcs $$@ $$^
$1/lib/%.o: %
	@mkdir -p $$(@D)
	$(Q)$3 $$(call library_flags,$2,$3) $4 -MMD -MP -c $$< -o $$@
endef

# $(eval $(call user_library,BOARD,COMPILER COMMAND,OPTIMISATION)): what "make lib" builds.
define user_library
$(call library,build/$1,$1,$2,$3 $$(KCONFIG_FLAGS) $(CFLAGS))
build/$1/include: $(wildcard $(addsuffix /include/unspool/*.h,core port arch/$($1.arch)))
	$(Q)rm -rf $$@ && mkdir -p $$@/unspool && cp $$^ $$@/unspool
endef

$(eval $(call user_library,host,$(CC),-O2))
$(foreach b,$(BOARDS),$(eval $(call user_library,$b, \
	$(if $(filter command line,$(origin CC)),$(CC),$($b.gcc)),$(or $($b.optimise),-O2))))

ifneq ($(filter-out host $(BOARDS),$(BOARD)),)
$(error there is no board "$(BOARD)"; choose one of: $(BOARDS))
endif

.PHONY: lib
lib: build/$(or $(BOARD),host)/libunspool.a build/$(or $(BOARD),host)/include ## build the library, for the host or for BOARD
