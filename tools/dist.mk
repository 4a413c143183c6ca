# SPDX-License-Identifier: MIT
# The command as one file that needs nothing else: make dist HOSTS="linux windows".
#
# Static libraries that the distribution lacks come from a prefix, a folder with include/ and lib/.
# LINUX_PREFIX is optional. WINDOWS_PREFIX may be a copy of MSYS2's /mingw64.

MINGW ?= x86_64-w64-mingw32
dist_stem = build/unspool-$(VERSION)

# $(call dist_build,HOST,PREFIX,PKG-CONFIG VARIABLE,CMAKE OPTIONS)
dist_build = $3='$(if $2,$(abspath $2)/lib/pkgconfig)' \
	cmake -S tools -B build/dist/$1 --log-level=STATUS -DCMAKE_BUILD_TYPE=Release \
		-DUNSPOOL_STATIC=ON -DCMAKE_EXE_LINKER_FLAGS=-s '-DCMAKE_PREFIX_PATH=$(abspath $2)' \
		'-DCMAKE_C_FLAGS=$(WARNINGS)' $4 && \
	cmake --build build/dist/$1

.PHONY: dist dist-linux dist-windows
dist: $(HOSTS:%=dist-%)

dist-linux:
	@$(NEED) cmake $(TOOL_PACKAGES)
	+$(Q)$(call dist_build,linux,$(LINUX_PREFIX),PKG_CONFIG_PATH,-DCMAKE_C_COMPILER=$(HOSTCC))
	$(Q)cp build/dist/linux/unspool $(dist_stem)-linux-$$(uname -m)

dist-windows:
	$(if $(WINDOWS_PREFIX),,$(error set WINDOWS_PREFIX to a folder of static libraries for Windows))
	@$(NEED) cmake pkgconf g++-mingw-w64-x86-64-win32
	+$(Q)$(call dist_build,windows,$(WINDOWS_PREFIX),PKG_CONFIG_LIBDIR,-DCMAKE_SYSTEM_NAME=Windows \
		-DCMAKE_C_COMPILER=$(MINGW)-gcc -DPKG_CONFIG_ARGN=--define-prefix)
	$(Q)cp build/dist/windows/unspool.exe $(dist_stem)-windows-$(firstword $(subst -, ,$(MINGW))).exe
