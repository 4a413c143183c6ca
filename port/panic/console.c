// SPDX-License-Identifier: MIT
/* The writer that carries a report to the port, and the port's watchdog. */
#include "port.h"

INTERNAL void port_feed(void)
{
	static volatile uint8_t feeding;

	if (!PORT_HAS(feed_watchdog) || feeding == FLAG_SET)
		return;
	feeding = FLAG_SET;
	unspool_port.feed_watchdog();
	feeding = 0;
}

static void port_write(const char *text, size_t size)
{
	if (PORT_HAS(write))
		unspool_port.write(text, size);
	port_feed();
}

#if ONE_WRITER
INTERNAL void own_write(const char *text, size_t size)
{
	port_write(text, size);
}

INTERNAL const struct unspool_writer *open_console(struct console *console, unsigned cpu)
{
	(void)console, (void)cpu;
	return NULL;
}

static void put_kind(const struct unspool_writer *out, const char *kind)
{
	unspool_put(out, kind);
}
#else
/* The report that had the console last may have been cut off in the middle of a line. */
static volatile uint8_t line_open;

static void write_piece(void *context, const char *text, size_t size)
{
	struct console *console = context;

	take_console(console->cpu);
	if (HAS_SMP && console->tags && !console->tagged) {
		char digits[NUMBER_SIZE], *number = format_number(digits, console->cpu, 0);

		console->tagged = true;
		port_write("[cpu", 4);
		port_write(number, (size_t)(digits + NUMBER_SIZE - 1 - number));
		port_write("]", 1);
	}
	line_open = FLAG_SET;
	port_write(text, size);
	if (text[size - 1] == '\n') {
		console->tagged = false;
		line_open = 0;
	}
}

INTERNAL const struct unspool_writer *open_console(struct console *console, unsigned cpu)
{
	console->writer.write = write_piece;
	console->writer.context = console;
	console->cpu = cpu;
	console->tags = HAS_SMP && PORT_HAS(cpu);
	console->tagged = true;
	take_console(cpu);
	if (line_open == FLAG_SET)
		put_newline(&console->writer);
	console->tagged = false;
	return &console->writer;
}

/* A title names its CPU in words, in place of the tag. */
static void put_kind(const struct unspool_writer *out, const char *kind)
{
	struct console *console = out->context;

	console->tagged = true;
	unspool_put(out, kind);
	if (HAS_SMP && console->tags)
		put_decimal(out, " cpu", console->cpu);
}
#endif

INTERNAL void put_title(const struct unspool_writer *out, const char *kind, const char *message,
			const struct unspool_cause *cause)
{
	put_kind(out, kind);
	if (message)
		put_untrusted(out, ": ", message);
	if (cause) {
		unspool_put(out, ": ");
		unspool_print_cause(out, cause);
	}
	put_newline(out);
}
