// SPDX-License-Identifier: MIT
/* The core for RV32 and RV64. It is portable C, so any machine can walk a RISC-V stack. */
#include "../../core/core.c"

#include "registers.c"
#include "frames.c"
#include "frame-pointer.c"
#include "vector.c"
#include "call.c"
#if HAS_CODE_CHECKS
#include "decode-compressed.c"
#include "decode.c"
#include "idiom.c"
#endif
#include "cause.c"
