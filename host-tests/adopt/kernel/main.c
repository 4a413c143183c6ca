// SPDX-License-Identifier: MIT
#include <unspool/panic.h>

#include "kernel.h"

#define COM1		0x3f8
#define KEYBOARD_STATUS 0x64
#define PULSE_RESET	0xfe

static void out(uint16_t port, uint8_t byte)
{
	__asm__ volatile("outb %0, %1" : : "a"(byte), "Nd"(port));
}

/* The README's port has no halt hook, so the console resets the machine after the last line. */
void console_write(const char *text, size_t size)
{
	static bool is_last_line;

	is_last_line |= size > 9 && text[0] == ' ' && text[1] == 'b' && text[6] == '-';
	while (size--) {
		out(COM1, (uint8_t)*text);
		if (*text++ == '\n' && is_last_line)
			out(KEYBOARD_STATUS, PULSE_RESET);
	}
}

int main(void)
{
	if (!unspool_self_check()) {
		out(KEYBOARD_STATUS, PULSE_RESET);
		for (;;)
			UNSPOOL_KEEP_FRAME();
	}
	mount_root();
	UNSPOOL_KEEP_FRAME();
	return 0;
}
