/* SPDX-License-Identifier: MIT */
/* The library's assembly for Cortex-M, as port/unspool-asm.S includes it. */
#include "native/capture.S"
#if !defined(UNSPOOL_TAILORED) || UNSPOOL_HAS_PORT
#include "native/entry.S"
#endif
