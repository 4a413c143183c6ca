# SPDX-License-Identifier: MIT
# Compilers and flags that every part of the project shares.

LLVM ?= -19
CLANG := clang$(LLVM)
COMPILERS := gcc clang
JOBS ?= $(shell nproc)

# CI sets WERROR=1. A user's build never fails on a warning from a newer compiler.
WARNINGS := -Wall -Wextra -Wshadow -Wundef -Wvla -Wstrict-prototypes -Wmissing-prototypes \
	-Wpointer-arith -Wwrite-strings $(if $(WERROR),-Werror)
LIBRARY_WARNINGS := $(WARNINGS) -Wconversion -Wcast-qual -Wdeclaration-after-statement
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all

# $(call includes,ARCH)
includes = -Icore/include -Iarch/$1/include -Iport/include

# Installs Debian packages that are missing: $(NEED) PACKAGE...
NEED := tools/setup/need

# Commands are shown with V=1.
Q := $(if $(V),,@)

# A board is a few variables in mk/boards/: .arch, .gcc and .clang (each a whole command),
# .cflags and .packages. The machine that builds is the board "host".
BOARDS :=
host.arch := $(patsubst riscv%,riscv,$(patsubst arm64,aarch64,$(shell uname -m)))
host.gcc := gcc
host.clang := $(CLANG)
