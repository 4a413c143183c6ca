# SPDX-License-Identifier: MIT
# Configuring, installing and packaging.

VERSION := $(shell sed -n 's/.*define UNSPOOL_VERSION "\(.*\)"/\1/p' core/include/unspool/api.h)

KCONFIG_CONFIG ?= .config
KCONFIG_FLAGS := $(if $(wildcard $(KCONFIG_CONFIG)), \
	$(shell sed -nf port/options.sed $(KCONFIG_CONFIG)))
KCONFIGLIB := /usr/bin/python3 -m

.PHONY: menuconfig install uninstall dist always
menuconfig: ## choose the features of "make lib"
	@$(NEED) python3-kconfiglib
	$(Q)KCONFIG_CONFIG=$(KCONFIG_CONFIG) $(KCONFIGLIB) menuconfig port/Kconfig.alone

# Touched only when the options change, which removing the file does too.
$(foreach b,host $(BOARDS),$(patsubst %,build/$b/lib/%.o,$(call library_sources,$b))): build/options
build/options: always
	@mkdir -p $(@D) && echo '$(strip $(KCONFIG_FLAGS))' >$@.$$$$ && \
		if cmp -s $@.$$$$ $@; then rm $@.$$$$; else mv $@.$$$$ $@; fi

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
root = $(DESTDIR)$(PREFIX)

# A cross build compiles the library itself, so the sources are installed as well.
install: build/host/libunspool.a build/host/include tools ## install under DESTDIR and PREFIX
	$(Q)install -D -t '$(root)/bin' build/host/unspool
	$(Q)install -D -m 644 -t '$(DESTDIR)$(LIBDIR)' build/host/libunspool.a
	$(Q)install -D -m 644 -t '$(root)/include/unspool' build/host/include/unspool/*.h
	$(Q)install -D -m 644 -t '$(root)/share/man/man1' tools/unspool.1
	$(Q)install -D -m 644 -t '$(root)/share/doc/unspool' LICENSE $(wildcard *.md docs/*.md)
	$(Q)install -D -m 644 -t '$(root)/share/cmake/unspool' port/cmake/unspoolConfig.cmake
	$(Q)install -d '$(root)/share/unspool' '$(DESTDIR)$(LIBDIR)/pkgconfig'
	$(Q)cd '$(root)/share/unspool' && rm -rf core arch port zephyr
	$(Q)cp -R Kconfig core arch port zephyr '$(root)/share/unspool'
	$(Q)$(fill_in) port/unspool.pc.in >'$(DESTDIR)$(LIBDIR)/pkgconfig/unspool.pc'
	$(Q)$(fill_in) port/cmake/version.cmake.in \
		>'$(root)/share/cmake/unspool/unspoolConfigVersion.cmake'
	$(Q)chmod -R a+rX '$(root)/share/unspool' '$(root)/share/cmake/unspool' \
		'$(DESTDIR)$(LIBDIR)/pkgconfig/unspool.pc'

# pkg-config wants a backslash before each space.
escaped = $(subst $() ,\\ ,$1)
fill_in = sed -e 's|@PREFIX@|$(call escaped,$(PREFIX))|; s|@LIBDIR@|$(call escaped,$(LIBDIR))|' \
	-e 's|@VERSION@|$(VERSION)|'

uninstall: ## remove what "make install" put there
	$(Q)cd '$(root)' && rm -rf bin/unspool include/unspool share/man/man1/unspool.1 \
		share/doc/unspool share/cmake/unspool share/unspool
	$(Q)cd '$(DESTDIR)$(LIBDIR)' && rm -f libunspool.a pkgconfig/unspool.pc

DIST := build/unspool-$(VERSION).tar.gz
dist_files = $(if $(wildcard .git),git ls-files, \
	find . -path ./build -prune -o -type f ! -name '.config*' -printf '%P\n')

dist: $(DIST) ## make the source tarball, in build/
$(DIST): always
	@mkdir -p $(@D)
	$(Q)$(dist_files) | LC_ALL=C sort | tar -czf $@ --transform 's|^|unspool-$(VERSION)/|S' \
		--owner=0 --group=0 --numeric-owner --mode=go-w,a+rX \
		--mtime=@$(or $(SOURCE_DATE_EPOCH),946684800) -T -

$(eval $(call tidy,link,$(wildcard port/link/*.c),-std=gnu11 -ffreestanding $(call includes,x86_64)))
