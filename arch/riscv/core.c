// SPDX-License-Identifier: MIT
/* The core for RV32 and RV64. It is portable C, so any machine can walk a RISC-V stack. */
#include "../../core/core.c"

#include "registers.c"
#include "frames.c"
#include "frame-pointer.c"
#include "call.c"
#include "path-decode.c"
#include "path.c"
#include "code.c"
#include "cause.c"
