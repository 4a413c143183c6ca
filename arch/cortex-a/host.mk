# SPDX-License-Identifier: MIT
# The targets that this folder adds to the command: see tools/project.mk.
tool.cortex_a := cortex-a
TOOL_ALL_TARGETS += cortex_a
