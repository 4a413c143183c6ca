// SPDX-License-Identifier: MIT
/* What follows a task's name: [waits for mutex 20000a10 held by pump, priority 2, stack ...] */
#include "text.h"

/* In the order of enum unspool_task_state. */
static const char task_states[] = "unknown\0running\0ready\0suspended\0ended\0sleeping\0"
				  "may be lost from a damaged list\0"
				  "object\0mutex\0semaphore\0queue\0events\0notification\0memory";

INTERNAL void put_task_status(const struct unspool_writer *writer,
			      const struct unspool_task_status *status)
{
	unsigned state = status->state <= UNSPOOL_TASK_WAITS_MEMORY ? (unsigned)status->state : 0;
	bool is_negative = status->priority >> (WORD_BITS - 1);

	unspool_put(writer, state >= UNSPOOL_TASK_WAITS ? " [waits for " : " [");
	unspool_put(writer, nth_string(task_states, state));
	if (status->object)
		put_address(writer, " ", status->object);
	if (status->owner)
		put_untrusted(writer, " held by ", status->owner);
	if (state != UNSPOOL_TASK_LOST) {
		unspool_put(writer, ", priority ");
		put_decimal(writer, is_negative ? "-" : "",
			    is_negative ? -status->priority : status->priority);
	}
	if (status->stack_size) {
		put_address(writer, ", stack ", status->stack);
		put_address(writer, "-", status->stack + status->stack_size);
	}
	if (status->stack_used) {
		put_decimal(writer, ", used ", status->stack_used);
		put_decimal(writer, " of ", status->stack_size);
	}
	unspool_put(writer, "]");
}
