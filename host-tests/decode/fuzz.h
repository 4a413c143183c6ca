/* SPDX-License-Identifier: MIT */
#ifndef DECODE_FUZZ_H
#define DECODE_FUZZ_H

#include "input/input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Takes each crash through matching, the walk and every output, against the saved snapshots. */
extern const struct crash_sink fuzz_sink;

struct builds *fuzz_builds(void);

#endif
