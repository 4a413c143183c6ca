// SPDX-License-Identifier: MIT
/* An image of its own, which program.c maps and calls as firmware would its boot loader. */
int serve(void (*callback)(int));

int serve(void (*callback)(int))
{
	volatile int served = 1;

	callback(served);
	return served;
}
