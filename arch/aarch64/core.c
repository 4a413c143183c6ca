// SPDX-License-Identifier: MIT
/* The core for AArch64. It is portable C, so any machine can walk an AArch64 stack. */
#include "../../core/core.c"

#include "registers.c"
#include "frames.c"
#include "vector.c"
#include "call.c"
#if HAS_CODE_CHECKS
#include "decode.c"
#include "idiom.c"
#endif
#include "cause.c"
