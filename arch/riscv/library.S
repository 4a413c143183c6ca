/* SPDX-License-Identifier: MIT */
/* The library's assembly for RISC-V, as port/unspool-asm.S includes it. */
#include "native/capture.S"
