/* SPDX-License-Identifier: MIT */
#include <stddef.h>

extern char _sram[], _estack[], _sidata[], _sdata[], _edata[], _sbss[], _ebss[];

void Reset_Handler(void);
void HardFault_Handler(void);
void uart_write(const char *text, size_t size);
void reset(void);
void poll_sensor(void);
int main(void);
