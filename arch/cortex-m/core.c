// SPDX-License-Identifier: MIT
/* The core for Cortex-M. It is portable C, so any machine can walk a Cortex-M stack. */
#include "../../core/core.c"

#include "registers.c"
#include "frames.c"
#include "call.c"
#include "adapter.c"
#if HAS_CODE_CHECKS
#include "../arm/decode-thumb.c"
#include "../arm/decode-thumb32.c"
#include "../arm/idiom.c"
#include "decode.c"
#endif
#include "cause.c"
