# SPDX-License-Identifier: MIT
# The targets that this folder adds to the command: see tools/project.mk.
tool.x86_64 := x86_64
tool.x86_64.libs := -lZydis
tool.x86_64.needs := Zydis 4
tool.x86_64.probe := Zydis/Zydis.h ZydisDecoderDecodeFull
tool.x86_64.static := ZYDIS_STATIC_BUILD ZYCORE_STATIC_BUILD
tool.x86_64.packages := libzydis-dev
TOOL_ALL_TARGETS += x86_64
