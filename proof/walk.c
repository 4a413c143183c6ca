// SPDX-License-Identifier: MIT
/* A whole walk, from any registers. */
#include "image.h"

int main(void)
{
	struct unspool_cursor cursor;
	struct unspool_frame frame;

	if (!table_declares_the_code())
		return 0;
	unspool_start(&cursor, own_space(), &any_regs, NULL);
	while (unspool_next(&cursor, &frame))
		continue;
	return 0;
}
