/* SPDX-License-Identifier: MIT */
/* unspool: a stack unwinder that needs no libc, heap, lock or FPU. */
#ifndef UNSPOOL_H
#define UNSPOOL_H

#include <unspool/print.h>
#include <unspool/symbol.h>
#include <unspool/walk.h>

#endif
