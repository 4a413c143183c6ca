// SPDX-License-Identifier: MIT
/* The UART of Arm's MPS2 boards, and a driver that crashes. */
#include <stdint.h>

#include "board.h"

#define UART_DATA	(*(volatile uint32_t *)0x40004000)
#define UART_STATE	(*(volatile uint32_t *)0x40004004)
#define UART_CONTROL	(*(volatile uint32_t *)0x40004008)
#define UART_TX_FULL	1
#define UART_TX_ENABLE	1
#define SCB_AIRCR	(*(volatile uint32_t *)0xe000ed0c)
#define AIRCR_RESET	0x05fa0004
#define ABSENT_REGISTER (*(volatile uint32_t *)0x70000000)

void uart_write(const char *text, size_t size)
{
	UART_CONTROL = UART_TX_ENABLE;
	while (size--) {
		while (UART_STATE & UART_TX_FULL)
			;
		UART_DATA = (uint8_t)*text++;
	}
}

void reset(void)
{
	for (;;)
		SCB_AIRCR = AIRCR_RESET;
}

static __attribute__((noinline)) uint32_t read_sample(void)
{
	uart_write("\n", 1);
	UART_DATA = ABSENT_REGISTER;
	uart_write("\n", 1);
	return UART_STATE;
}

void poll_sensor(void)
{
	UART_DATA = read_sample();
}
