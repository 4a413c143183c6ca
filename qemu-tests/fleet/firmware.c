// SPDX-License-Identifier: MIT
/* Each boot meets the next bug, prints its report, exports its record and resets. */
#include "fleet.h"

#define WARM_BOOT 0x7761726d

static uint8_t kept[1024] __attribute__((__aligned__(8)));
static __attribute__((__section__(".noinit"))) volatile uint32_t magic, boots;

static void write_text(void *context, const char *text, size_t size)
{
	(void)context;
	board_write(text, size);
}

static const struct unspool_writer console = { write_text, NULL };

static void upload(void)
{
	unspool_record_export(&console, &unspool_port.store);
	board_reset();
}

const struct unspool_port unspool_port = {
	.store = UNSPOOL_STORE(kept),
	.write = board_write,
	.space = { BOARD_SPACE },
	.halt = upload,
};

void kernel_main(void)
{
	unsigned boot = magic == WARM_BOOT ? boots + 1 : 0, luck = boot % LUCKS;
	const struct bug *bug = &bugs[boot / LUCKS];

	magic = WARM_BOOT;
	boots = boot;
	if (!bug->name)
		board_exit();
	start_release();
	unspool_put(&console, "== ");
	unspool_put(&console, bug->name);
	unspool_put(&console, "-");
	unspool_put_decimal(&console, luck);
	unspool_put(&console, "\n");
	bug->strike(bug->first_luck + luck);
	board_exit();
}
