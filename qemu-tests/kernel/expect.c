// SPDX-License-Identifier: MIT
/* Tells the judge what to look for. judge/traces.awk describes the lines. */
#include <stdarg.h>

#include "kernel.h"

static void console_write(void *context, const char *text, size_t size)
{
	(void)context;
	board_write(text, size);
}

const struct unspool_writer console = { .write = console_write };

void say(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	while (*format) {
		size_t plain = 0;

		while (format[plain] && format[plain] != '%')
			plain++;
		board_write(format, plain);
		format += plain;
		if (!*format)
			break;
		if (format[1] == 's')
			unspool_put(&console, va_arg(args, const char *));
		else if (format[1] == 'u')
			unspool_put_decimal(&console, va_arg(args, uintptr_t));
		else
			unspool_put_hex(&console, va_arg(args, uintptr_t), 1);
		format += 2;
	}
	va_end(args);
}

void expect_text(const char *text)
{
	say("@text %s\n", text);
}

void expect_no_text(const char *text)
{
	say("@no-text %s\n", text);
}

static void say_recursion(const volatile struct recursion *recursion)
{
	say(" ring:%u", recursion->calls);
	for (unsigned i = 0; i < recursion->functions; i++)
		say(":%x", board_code_address(recursion->return_address[i]));
}

void expect_trace(const struct truth *truth, const struct expectation *how)
{
	static const struct expectation whole;

	if (!how)
		how = &whole;
	say("@trace %u %u %u", (uintptr_t)how->frames, (uintptr_t)how->sure,
	    (uintptr_t)how->may_guess);
	if (how->first_pc)
		say(" %x", how->first_pc);
	if (how->first_unknown)
		say(" any");
	if (how->recursion)
		say_recursion(how->recursion);
	say(" in:%s", truth->entry[truth->depth - 1].function);
	for (unsigned i = truth->depth; i--;) {
		uintptr_t return_address = board_code_address(truth->entry[i].return_address);

		if (return_address)
			say(" %x", return_address);
		if (truth->entry[i].interrupted_pc)
			say(" trap:%x", truth->entry[i].interrupted_pc);
	}
	say(" | %s\n", how->end ? how->end : "complete");
}
