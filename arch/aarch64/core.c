// SPDX-License-Identifier: MIT
/* The core for AArch64. It is portable C, so any machine can walk an AArch64 stack. */
#include "../../core/core.c"

#include "registers.c"
#include "frames.c"
#include "call.c"
#include "code.c"
#include "review.c"
#include "cause.c"
