# SPDX-License-Identifier: MIT
# The targets that this folder adds to the command: see tools/project.mk.
tool.aarch64 := aarch64
TOOL_ALL_TARGETS += aarch64
