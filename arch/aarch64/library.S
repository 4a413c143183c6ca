/* SPDX-License-Identifier: MIT */
/* The library's assembly for AArch64, as port/unspool-asm.S includes it. */
#include "native/capture.S"
