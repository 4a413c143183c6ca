// SPDX-License-Identifier: MIT
#include "truth.h"

static struct truth first_truth;

struct truth *volatile current_truth[BOARD_CPUS] = { &first_truth };
