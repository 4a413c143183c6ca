/* SPDX-License-Identifier: MIT */
/* The privilege mode that the image runs in, if that is known. */
#ifndef UNSPOOL_RISCV_MODE_H
#define UNSPOOL_RISCV_MODE_H

#include "../../core/base/config.h"

/* A supervisor may have some machine-mode code too. A library made for no image must be told. */
#if TAILORED
#define IS_SUPERVISOR UNSPOOL_CODE_HAS_SRET
#define IS_MACHINE    UNSPOOL_CODE_HAS_MRET
#elif defined(UNSPOOL_RISCV_SUPERVISOR)
#define IS_SUPERVISOR UNSPOOL_RISCV_SUPERVISOR
#define IS_MACHINE    1
#else
#define IS_SUPERVISOR 0
#define IS_MACHINE    0
#endif

#endif
