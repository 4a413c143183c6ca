// SPDX-License-Identifier: MIT
/* The library's C code for Cortex-M, as port/unspool.c includes it. */
#include "core.c"

#include "../arm/native/personality.c"
#include "native/status.c"
#if HAS_PORT
#include "native/cpu.c"
#include "native/fault.c"
#include "native/vectors.c"
#endif
