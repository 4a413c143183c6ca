# SPDX-License-Identifier: MIT
# The targets that this folder adds to the command: see tools/project.mk.
tool.i386 := i386
tool.i386.libs := -lZydis
tool.i386.needs := Zydis 4
tool.i386.probe := Zydis/Zydis.h ZydisDecoderDecodeFull
tool.i386.static := ZYDIS_STATIC_BUILD ZYCORE_STATIC_BUILD
tool.i386.packages := libzydis-dev
TOOL_ALL_TARGETS += i386
