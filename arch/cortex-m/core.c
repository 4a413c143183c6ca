// SPDX-License-Identifier: MIT
/* The core for Cortex-M. It is portable C, so any machine can walk a Cortex-M stack. */
#include "../../core/core.c"

#include "registers.c"
#include "frames.c"
#include "../arm/call-thumb.c"
#include "adapter.c"
#include "model.c"
#include "thumb.c"
#include "code.c"
#include "cause.c"
