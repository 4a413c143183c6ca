// SPDX-License-Identifier: MIT
/* Each boot meets the next bug, prints its report, exports its record and resets. */
#include <unspool/context.h>

#include "fleet.h"

#define WARM_BOOT 0x7761726d

static uint8_t kept[1536] __attribute__((__aligned__(8)));
static __attribute__((__section__(".noinit"))) volatile uint32_t magic, boots;

static void write_text(void *context, const char *text, size_t size)
{
	(void)context;
	board_write(text, size);
}

static const struct unspool_writer console = { write_text, NULL };

/* A ring that has wrapped by the time of a crash. */
static char log_ring[32];
static size_t log_written;

static struct {
	uint16_t retries;
	char peer[10];
} link_state = { 0x1234, "base" };

static char secret[] = "never named";
static char too_large[4096];

static void log_text(const char *text)
{
	while (*text)
		log_ring[log_written++ % sizeof(log_ring)] = *text++;
}

static void describe(struct unspool_context *context)
{
	unspool_save_version(context, release);
	unspool_save_device(context, boots % LUCKS ? "attic" : "hall");
	unspool_save_uptime(context, 90061, 1250);
	unspool_save_text(context, "bug", bugs[boots / LUCKS].name);
	unspool_save_number(context, "battery_mv", 3300);
	UNSPOOL_SAVE_VARIABLE(context, boots);
	UNSPOOL_SAVE_VARIABLE(context, link_state);
	UNSPOOL_SAVE_VARIABLE(context, too_large);
	unspool_save_log(context, log_ring, sizeof(log_ring), log_written);
}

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
	.describe = describe,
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
	link_state.retries++;
	log_text("this is lost by now\nlink up\n\033[31mbattery low\033[0m\r\n");
	__asm__ volatile("" : : "r"(secret) : "memory");
	unspool_put(&console, "== ");
	unspool_put(&console, bug->name);
	unspool_put(&console, "-");
	unspool_put_decimal(&console, luck);
	unspool_put(&console, "\n");
	bug->strike(bug->first_luck + luck);
	board_exit();
}
