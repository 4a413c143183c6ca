// SPDX-License-Identifier: MIT
/* The library's C code for Cortex-A and Cortex-R, as port/unspool.c includes it. */
#include "core.c"

#include "../arm/native/personality.c"
#include "native/trap.c"
#if HAS_PORT
#include "native/panic.c"
#endif
