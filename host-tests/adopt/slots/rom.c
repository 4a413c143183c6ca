// SPDX-License-Identifier: MIT
/* Code that is linked by itself. Its frame is large enough to need more of the table's reader. */
void rom_dispatch(void (*callback)(void));

void rom_dispatch(void (*callback)(void))
{
	volatile char scratch[5000];

	scratch[0] = 1;
	callback();
	scratch[1] = scratch[0];
}
