/* SPDX-License-Identifier: MIT */
/* Exception handlers need no macros of their own: the processor's frame is found from EXC_RETURN.
 */
#ifndef UNSPOOL_CFI_H
#define UNSPOOL_CFI_H

#include <unspool/asm-arm.h>

#endif
