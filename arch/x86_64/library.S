/* SPDX-License-Identifier: MIT */
/* The library's assembly for x86_64, as port/unspool-asm.S includes it. */
#include "native/capture.S"
#include "native/handler.S"
