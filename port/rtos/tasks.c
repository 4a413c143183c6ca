// SPDX-License-Identifier: MIT
/* What a report says about a task: its name, its stack, and the title of its crash. */
#include "../panic/port.h"

#define TITLE_SIZE	   80
#define ASSERTION_TEXT_MAX 29 /* with its terminator */

/*
 * A failed assertion leaves its message at the end of this. The title is then written from the
 * start, and its prefix is too short to catch up with the message that it copies.
 */
static char rtos_title[TITLE_SIZE];

_Static_assert(sizeof("task :") + NAME_MAX_BYTES + ASSERTION_TEXT_MAX + sizeof("4294967295") <=
		       TITLE_SIZE,
	       "a title could overwrite its own message");

/* A name may be a string literal. Those lie between the code and the table, which is linked last.
 */
static bool is_constant(const char *at)
{
#if HAS_PACKED && FINDS(TABLES_PACKED)
	return (TAILORED || (uintptr_t)unspool_table_end != (uintptr_t)unspool_table) &&
	       (uintptr_t)at < (uintptr_t)unspool_table &&
	       (uintptr_t)at >= packed_range_start(unspool_table + PACKED_AT_RANGES);
#else
	(void)at;
	return false;
#endif
}

UNSPOOL_API const char *unspool_rtos_name(const void *task, const char *name, size_t size)
{
	static char addresses[2][NUMBER_SIZE];
	static uint8_t turn;

	for (const char *at = name;
	     name && size-- && (unspool_rtos_check(at, 1) || is_constant(at)); at++) {
		if (*at)
			continue;
		if (at != name)
			return name;
		break;
	}
	return format_number(addresses[turn++ & 1], (unspool_addr)task, 2 * UNSPOOL_ADDR_SIZE);
}

UNSPOOL_API void unspool_rtos_stack(struct unspool_task *task, const void *start, size_t size,
				    uint32_t fill)
{
	const volatile uint32_t *word = unspool_rtos_check(start, size);

	if (!word)
		return;
	task->status.stack = (unspool_addr)start;
	task->status.stack_size = size;
	if (!fill)
		return;
	for (; size >= sizeof(*word) && *word++ == fill; size -= sizeof(*word))
		port_feed();
	task->status.stack_used = size;
}

/* Copies up to @limit bytes of @text, and returns where they end. */
static NOINLINE char *add_to_title(char *to, const char *text, size_t limit)
{
	while (limit-- && *text && to != rtos_title + TITLE_SIZE - 1)
		*to++ = *text++;
	return to;
}

UNSPOOL_API const char *unspool_rtos_title(const char *name, const char *message)
{
	char *to = rtos_title;

	if (!name)
		return message;
	to = add_to_title(add_to_title(to, "task ", TITLE_SIZE), name, NAME_MAX_BYTES);
	if (message)
		to = add_to_title(add_to_title(to, ": ", TITLE_SIZE), message, TITLE_SIZE);
	*to = '\0';
	/* The end of a long message matters more than the name. */
	return to == rtos_title + TITLE_SIZE - 1 ? message : rtos_title;
}

UNSPOOL_API const char *unspool_rtos_line(const char *text, unsigned line)
{
	size_t size = item_text_size(text, ASSERTION_TEXT_MAX) - 1;
	char *message = format_number(rtos_title + TITLE_SIZE - NUMBER_SIZE, line, 0) - size;

	add_to_title(message, text, size);
	return message;
}
