/* SPDX-License-Identifier: MIT */
#ifndef DWARF_FIXTURE_H
#define DWARF_FIXTURE_H

#include <glib.h>

#include "support/command.h"
#include "support/test.h"

#define OUT   "build/tests/dwarf/"
#define BUILT OUT "built/"
#define IMAGE BUILT "image"

#define ARM_GCC "arm-none-eabi-gcc -mcpu=cortex-m4"

/* Copies the sample to BUILT "src", and builds IMAGE from it. */
void build_sample(const char *compiler);

/* What decode prints for a report whose one frame is at the first call in @function of IMAGE. */
const char *decode_call_in(const char *function, const char *arguments);

#endif
