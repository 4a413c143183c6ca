# SPDX-License-Identifier: MIT
# The targets that this folder adds to the command: see tools/project.mk.
tool.riscv64 := riscv -DUNSPOOL_RISCV_XLEN=64
tool.riscv32 := riscv -DUNSPOOL_RISCV_XLEN=32
TOOL_ALL_TARGETS += riscv64 riscv32
