// SPDX-License-Identifier: MIT
/* The library's C code for Cortex-M, as port/unspool.c includes it. */
#include "core.c"

#include "native/personality.c"
#include "native/status.c"
#if HAS_PORT
#include "native/fault.c"
#include "native/vectors.c"
#endif
#ifdef UNSPOOL_CMSIS
#include "cmsis/handlers.c"
#endif
