// SPDX-License-Identifier: MIT
/* The core for Cortex-A and Cortex-R. It is portable C, so any machine can walk their stacks. */
#include "../../core/core.c"

#include "registers.c"
#include "frames.c"
#include "call.c"
#if HAS_CODE_CHECKS
#include "../arm/decode-thumb.c"
#include "../arm/decode-thumb32.c"
#include "../arm/idiom.c"
#include "decode-a32.c"
#include "decode.c"
#endif
#include "cause.c"
