/* SPDX-License-Identifier: MIT */
/* The library's assembly for Cortex-A and Cortex-R, as port/unspool-asm.S includes it. */
#if HAS_CAPTURE
#include "native/capture.S"
#endif
#if HAS_PORT && HAS_PLAIN_PANIC
#include "native/entry.S"
#endif
