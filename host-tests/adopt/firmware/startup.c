// SPDX-License-Identifier: MIT
#include <string.h>

#include "board.h"

void Reset_Handler(void)
{
	memcpy(_sdata, _sidata, (size_t)_edata - (size_t)_sdata);
	memset(_sbss, 0, (size_t)_ebss - (size_t)_sbss);
	main();
	reset();
}

__attribute__((weak)) void HardFault_Handler(void)
{
	reset();
}

static const struct {
	void *stack;
	void (*handlers[3])(void);
} vectors __attribute__((section(".isr_vector"), used)) = {
	_estack,
	{ Reset_Handler, reset, HardFault_Handler },
};
