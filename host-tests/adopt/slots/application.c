// SPDX-License-Identifier: MIT
/* An application that crashes in a callback from the ROM. */
#include <unspool/symbol.h>

#include "../firmware/board.h"
#include "store.h"

void rom_dispatch(void (*callback)(void));

__attribute__((section(".signature"), used)) static const char signature[4] = "none";

extern const char rom_table[], rom_table_end[];
__asm__(".pushsection .rodata.rom_table, \"a\"; .balign 4\n"
	"rom_table: .incbin \"rom.unspool\"; rom_table_end: .popsection");

static struct unspool_module rom = { .name = "rom", .packed = { rom_table, rom_table_end } };
static const struct unspool_range ram = UNSPOOL_RANGE(_sram, _estack);

const struct unspool_port unspool_port = {
	.store = CRASH_STORE,
	.write = uart_write,
	.space = { .modules = &rom, .module_count = 1, .readable = &ram, .readable_count = 1 },
	.halt = reset,
};

int main(void)
{
	unspool_packed_attach(&rom);
	rom_dispatch(poll_sensor);
	return 0;
}
