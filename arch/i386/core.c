// SPDX-License-Identifier: MIT
/* The core for i386. It is portable C, so any machine can walk an i386 stack. */
#include "../../core/core.c"

#include "registers.c"
#include "../x86/frames.c"
#include "frames.c"
#include "../x86/frame-pointer.c"
#include "../x86/call.c"
#if HAS_CODE_CHECKS
#include "../x86/decode.c"
#include "../x86/idiom.c"
#endif
#include "../x86/cause.c"
