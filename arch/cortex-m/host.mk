# SPDX-License-Identifier: MIT
# The targets that this folder adds to the command: see tools/project.mk.
tool.cortex_m := cortex-m
TOOL_ALL_TARGETS += cortex_m
