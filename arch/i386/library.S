/* SPDX-License-Identifier: MIT */
/* The library's assembly for i386, as port/unspool-asm.S includes it. */
#if HAS_CAPTURE
#include "native/capture.S"
#endif
#if HAS_PORT && HAS_PLAIN_PANIC
#include "native/entry.S"
#endif
#if CALLS(call_from_trap)
#include "native/handler.S"
#endif
