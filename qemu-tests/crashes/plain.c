// SPDX-License-Identifier: MIT
/* A port that needs nothing but its own image, for which the library is at its smallest. */
#include "crashes.h"

const struct unspool_port unspool_port = {
	PORT_HOOKS,
	.space = { PORT_SPACE },
};
