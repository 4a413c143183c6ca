/* SPDX-License-Identifier: MIT */
/* The library's assembly for Cortex-M, as port/unspool-asm.S includes it. */
#if HAS_CAPTURE
#include "native/capture.S"
#endif
#if HAS_PORT
#include "native/entry.S"
#endif
