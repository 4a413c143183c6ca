/* SPDX-License-Identifier: MIT */
#ifndef UNSPOOL_CORTEX_A_A32_CALL_H
#define UNSPOOL_CORTEX_A_A32_CALL_H

/* A jump after this is a call. clang makes one so, if the callee never returns. */
#define A32_MOV_LR_PC 0xe1a0e00fU

#endif
